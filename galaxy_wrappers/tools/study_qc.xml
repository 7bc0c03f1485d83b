<tool id="netmarker_study_qc" name="study-qc" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Check a study for faulty samples and confounding</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="2428"/>
    <command><![CDATA[
        @WRITE_PARAMS@ study-qc &&
        study-qc @OPTIONS@ &&
        @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="groups" without_horizon="true">
            <expand macro="--case" help="As it is written in that column, such as tumour. If empty, every level is a group."/>
        </expand>
        <expand macro="scale"/>
        <expand macro="adjustment"/>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_study_qc"/>
    </inputs>
    <outputs>
        <expand macro="result" name="sample_checks" file="sample-qc.tsv" label="Checks of samples"/>
        <expand macro="result" name="feature_checks" file="feature-qc.tsv" label="Checks of features"/>
        <expand macro="result" name="confounding" file="confounding.tsv" label="Confounding"/>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <output name="sample_checks" ftype="tabular">
                <assert_contents>
                    <has_text text="Crohn's β &gt;5%" n="60"/>
                    <has_n_lines n="121"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="study-qc.json" text="60 Crohn's β &gt;5%, 60 healthy"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Looks for outlying, duplicated and failed samples, for columns of the sample sheet that are associated with the outcome, and for
depth or missing values that differ between the groups. It changes nothing.

**What goes in**

@STUDY_HELP@

**What comes out**

- **Checks of samples**: each sample's depth, gaps and principal components. Flagged samples come first.
- **Checks of features**: each feature's level, spread and gaps.
- **Confounding**: how strongly each column of the sheet is associated with the outcome.
- **For the report**: all of this, for *diffnet-report*, which draws the components and lists any alarms first.

**What comes next**

If a column is associated with the outcome, give it to the other tools under *Covariates, paired samples and batches*.
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
