<tool id="netmarker_omics_prep" name="omics-prep" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Filter, transform and join measurements</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3435"/>
    <command><![CDATA[
        @WRITE_PARAMS@ omics-prep &&
        omics-prep @OPTIONS@ &&
        @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <repeat name="layers" title="Layer" min="1" default="1" help="Add a layer to join another kind of measurement on the same samples.">
            <expand macro="--matrix"/>
            <expand macro="--transforms"/>
            <expand macro="--names"/>
            <expand macro="--test-matrix" help="An independent cohort to prepare in the same way. Give one for every layer or none."/>
        </repeat>
        <expand macro="--samples"/>
        <expand macro="--test-samples" help=""/>
        <expand macro="--top-variable"/>
        <conditional name="risk_groups">
            <param name="risk_groups_selector" type="select" label="Add risk groups to the sample sheet?">
                <option value="no" selected="true">No</option>
                <option value="survival">Yes, from survival times</option>
            </param>
            <when value="no"/>
            <when value="survival">
                <expand macro="follow_up"/>
                <expand macro="--horizon"/>
                <expand macro="--group" label="Name of the new column" help="">
                    <expand macro="filled"/>
                </expand>
            </when>
        </conditional>
        <section name="cleaning" title="Batches and quality-control samples">
            <expand macro="--batch" label="Column of batches to take out" help="The difference between the groups in the column 'group' is kept. Later tools adjust for these batches by themselves."/>
            <expand macro="--qc-samples"/>
            <expand macro="--max-qc-cv"/>
        </section>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_omics_prep"/>
    </inputs>
    <outputs>
        <expand macro="result" name="prepared_matrix" file="matrix.tsv" label="Measurements"/>
        <expand macro="result" name="prepared_samples" file="samples.tsv" label="Sample sheet"/>
        <expand macro="result" name="prepared_test_matrix" file="test-matrix.tsv" label="Test measurements">
            <filter>layers[0]['test_matrix']</filter>
        </expand>
        <expand macro="result" name="prepared_test_samples" file="test-samples.tsv" label="Test sample sheet">
            <filter>layers[0]['test_matrix']</filter>
        </expand>
        <expand macro="result" name="annotations" file="features.tsv" label="Feature annotations"/>
        <expand macro="result" name="dropped" file="dropped.tsv" label="Dropped features and samples"/>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <repeat name="layers">
                <param name="matrix" value="counts.biom2" ftype="biom2"/>
                <param name="transform" value="clr"/>
                <param name="names" value="taxa, β"/>
            </repeat>
            <repeat name="layers">
                <param name="matrix" value="matrix.xlsx" ftype="xlsx"/>
                <param name="names" value="proteins"/>
            </repeat>
            <param name="samples" value="samples.csv" ftype="csv"/>
            <param name="top_variable" value="10"/>
            <output name="prepared_matrix" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="21"/>
                    <has_n_columns n="121"/>
                    <has_line_matching expression="taxa, β.F04\t.*"/>
                    <has_line_matching expression="proteins.F04\t-0\.58\t1\.97\t.*"/>
                </assert_contents>
            </output>
            <output name="prepared_samples" ftype="tabular">
                <assert_contents>
                    <has_text text="Crohn's β &gt;5%" n="60"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tidies, normalises, transforms and filters measurements, and joins several kinds (layers) that were made on
the same samples. With nothing chosen, every value stays as it is. Each layer is filtered on its own.

The other tools can transform and filter for themselves, so you need this one only to join layers or to see
the prepared table. A model that is fitted on its output expects new samples that were prepared in the same
way: give them here as the test cohort.

**What goes in**

@STUDY_HELP@

**What comes out**

- **Measurements** and **Sample sheet**, matched and prepared; the same for a test cohort.
- **Feature annotations**: the columns that describe features, such as their taxonomy.
- **Dropped features and samples**, each with the reason.
- **For the report**: all of this, for *diffnet-report*.

**What comes next**

*de-test* and *glasso-fit* for INDEED, or *kde-pairs* for JDINAC. Leave their transform empty.
    ]]></help>
    <expand macro="citations"/>
</tool>
