<tool id="netmarker_cohort_meta" name="cohort-meta" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Join several cohorts' results</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="2238"/>
    <command><![CDATA[
        @WRITE_PARAMS@ cohort-meta &&
        cohort-meta @OPTIONS@
        && @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="--results" label="The cohorts' results" help="The dataset 'For the report' of each cohort's de-test, perm-diffnet, rewire-scan or set-diffnet."/>
        <expand macro="--names" label="Names of the cohorts" help="Between commas, in the order in which they first appear above."/>
        <expand macro="--effect"/>
        <expand macro="more_cohort_meta"/>
    </inputs>
    <outputs>
        <expand macro="result" name="pooled_features" file="meta-features.tsv" label="Pooled features"/>
        <expand macro="result" name="combined_edges" file="meta-edges.tsv" label="Combined edges"/>
        <expand macro="result" name="combined_rewiring" file="meta-rewiring.tsv" label="Combined rewiring of features"/>
        <expand macro="result" name="combined_sets" file="meta-sets.tsv" label="Combined sets"/>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="results" value="de-test.zip,test-de-test.zip" ftype="zip"/>
            <param name="names" value="first,second"/>
            <output name="pooled_features" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\t0\.[5-9]\d*\t.*"/>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="cohort-meta.json" text="Joined 2 cohorts with 240 samples"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the results of several cohorts, so that sites need not share their samples. Each feature gets a
random-effects estimate with its heterogeneity. The evidence for edges, rewired features and sets is combined.

**What goes in**

Each cohort's results, from the same comparison. Cohorts that share patients, or whose case and control groups
have different names, are refused.

**What comes out**

A table for each level. One is empty if fewer than two cohorts had the step that it needs.

**What comes next**

Give **For the report** to *diffnet-report*, which draws the forest plots.
    ]]></help>
    <expand macro="citations"/>
</tool>
