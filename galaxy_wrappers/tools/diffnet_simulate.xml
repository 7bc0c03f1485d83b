<tool id="netmarker_diffnet_simulate" name="diffnet-simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Draw a study with a known truth</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="2426"/>
    <command><![CDATA[
        @WRITE_PARAMS@ diffnet-simulate &&
        diffnet-simulate @OPTIONS@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="--scenario"/>
        <expand macro="--n-features"/>
        <expand macro="--n-per-group"/>
        <expand macro="--seed"/>
        <expand macro="more_diffnet_simulate"/>
    </inputs>
    <outputs>
        <data name="matrix" format="tabular" from_work_dir="outputs/matrix.tsv" label="Simulated measurements"/>
        <data name="samples" format="tabular" from_work_dir="outputs/samples.tsv" label="Simulated sample sheet"/>
        <data name="test_matrix" format="tabular" from_work_dir="outputs/test-matrix.tsv" label="Simulated test measurements"/>
        <data name="test_samples" format="tabular" from_work_dir="outputs/test-samples.tsv" label="Simulated test sample sheet"/>
        <data name="truth" format="tabular" from_work_dir="outputs/truth.tsv" label="Pairs that truly differ"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="n_features" value="12"/>
            <param name="n_per_group" value="60"/>
            <output name="samples" ftype="tabular">
                <assert_contents>
                    <has_line line="S001&#9;case&#9;4.79&#9;0&#9;78&#9;female"/>
                    <has_n_lines n="121"/>
                </assert_contents>
            </output>
            <output name="truth" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\tF0[2-5]" n="4"/>
                    <has_n_lines n="5"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws a training and a test cohort in which the true differences are known. Use it to try the tools, or to
see how many samples a study needs.

**What comes out**

- **Measurements** and a **sample sheet** for each cohort. The sheet's columns are ``group`` (``case`` or
  ``control``), ``time`` in years, ``event``, ``age`` and ``sex``.
- **Pairs that truly differ**, to compare with the edges that an analysis finds.

**What comes next**

Any of the workflows, with ``case`` as the case group and no transform.
    ]]></help>
    <expand macro="citations"/>
</tool>
