<tool id="netmarker_rewire_scan" name="rewire-scan" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Find rewired features in a whole transcriptome</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3465"/>
    <command><![CDATA[
        @WRITE_PARAMS@ rewire-scan &&
        rewire-scan @OPTIONS@
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="comparison"/>
        <expand macro="scale"/>
        <expand macro="--permutations"/>
        <expand macro="--seed"/>
        <expand macro="shards"/>
        <expand macro="adjustment"/>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_rewire_scan"/>
    </inputs>
    <outputs>
        <expand macro="result" name="scan" file="scan.tsv" label="Scan">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="for_report">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="shard_result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <param name="permutations" value="200"/>
            <output name="scan" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\t1\.\d+\t.*"/>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="rewire-scan.json" text="the plain correlations differ"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests, for each feature, whether its plain correlations with all the other features differ between two groups.
It needs no filtering: 20,000 genes take under a minute.

**What goes in**

@STUDY_HELP@

**What comes out**

- **Scan**: each feature's rewiring, p-value and q-value, and the partners whose correlation with it changed most.
- **For the report**: this and the global p-value, for *diffnet-report*.

**What comes next**

*set-diffnet* tests pathways. Do not choose the top features of the scan and test them again on the same samples:
those p-values would be far too small. Use another cohort for that.

@SHARD_HELP@
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
