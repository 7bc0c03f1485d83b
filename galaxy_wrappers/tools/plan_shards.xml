<tool id="netmarker_plan_shards" name="plan-shards" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Split a large run into jobs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" operation="2409"/>
    <command><![CDATA[
        mkdir plan &&
        for part in \$(seq -w $count); do echo "\$part/$count" > "plan/shard-\$part"; done
    ]]></command>
    <inputs>
        <param name="count" type="integer" value="8" min="1" max="200" label="Number of jobs" help="At most the number of permutations, or of JDINAC's splits."/>
    </inputs>
    <outputs>
        <collection name="shards" type="list" label="Shards">
            <discover_datasets pattern="__name__" directory="plan" format="txt"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="count" value="2"/>
            <output_collection name="shards" type="list" count="2">
                <element name="shard-2" ftype="txt">
                    <assert_contents>
                        <has_line line="2/2"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes a collection with one small dataset for each part (shard) of a large run. Galaxy starts a job for each
member of a collection, so the parts can run on different machines.

**What comes next**

1. Run any tool that asks *Split the work over several jobs?* with *Do one shard* and this collection.
2. Run the same tool with *Join the shards* and the collection of results, changing nothing else.

The result is the same as that of one job.
    ]]></help>
    <expand macro="citations"/>
</tool>
