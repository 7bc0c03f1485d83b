<tool id="netmarker_set_diffnet" name="set-diffnet" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Test which pathways, regulators or modules are rewired</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3928"/>
    <command><![CDATA[
        @WRITE_PARAMS@ set-diffnet &&
        set-diffnet @OPTIONS@
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="comparison"/>
        <expand macro="scale"/>
        <expand macro="--sets"/>
        <expand macro="--regulators"/>
        <section name="matching" title="Matching the sets to the study">
            <expand macro="--annotations"/>
            <expand macro="--match-by"/>
            <expand macro="--label" label="Column of names" help="Sets are matched by it, unless the field above names another."/>
            <expand macro="--min-size"/>
            <expand macro="--max-size"/>
        </section>
        <expand macro="--permutations"/>
        <expand macro="shards"/>
        <expand macro="test_cohort" expanded="false" help="If you have one, the rewired sets are tested again in it, for the report."/>
        <expand macro="adjustment"/>
        <section name="penalty" title="Penalty and seed">
            <expand macro="lambda" help="If empty, it follows from the size of each set."/>
            <expand macro="--seed"/>
        </section>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_set_diffnet"/>
    </inputs>
    <outputs>
        <expand macro="result" name="tested_sets" file="sets.tsv" label="Tested sets">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="set_edges" file="set-edges.tsv" label="Networks of the first sets">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="for_report">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="shard_result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <param name="sets" value="sets.gmt" ftype="tabular"/>
            <param name="permutations" value="199"/>
            <output name="tested_sets" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="star\t5\t[\d.]+\t0\.005\t.*"/>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="set-diffnet.json" text="10 of 11 ids"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits each set's own network in each group, and tests whether it is rewired, whether it is more rewired than
random features are, and whether its level shifts. With no file of sets or regulators it tests modules: groups
of features that are tied together in all the samples. That suits metabolites and microbes.

**What goes in**

**Sets** are a GMT file, as MSigDB and Reactome give them, or a table of set and feature. **Regulators** are a
table of regulator and target. If they use gene symbols and the study does not, give a table of ids and names.

@STUDY_HELP@

**What comes out**

- **Tested sets**, the most rewired for their size first, with the features that lead each change.
- **Networks of the first sets**: their edges in both groups.
- **For the report**: all of this, for *diffnet-report*.

@SHARD_HELP@
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
