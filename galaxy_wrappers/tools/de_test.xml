<tool id="netmarker_de_test" name="de-test" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Test each feature on its own</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3223"/>
    <command><![CDATA[
        @WRITE_PARAMS@ de-test &&
        de-test @OPTIONS@ &&
        @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="groups" without_horizon="true">
            <expand macro="--case" help="As it is written in that column, such as tumour. Only ANOVA does without it."/>
        </expand>
        <expand macro="scale"/>
        <expand macro="adjustment"/>
        <expand macro="--as-published"/>
        <section name="testing" title="Test and selection">
            <expand macro="--test"/>
            <expand macro="--max-q"/>
            <expand macro="--min-selected"/>
        </section>
        <expand macro="test_cohort" expanded="false" help="If you have one, its features are tested too, so that activity-score can count those that replicate."/>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_de_test"/>
    </inputs>
    <outputs>
        <expand macro="result" name="p_values" file="de.tsv" label="P-values"/>
        <expand macro="result" name="selected" file="selected.txt" format="txt" label="Selected features"/>
        <expand macro="result" name="test_p_values" file="test-de.tsv" label="Test cohort's p-values">
            <filter>test_cohort['test_matrix'] or more['settings']</filter>
        </expand>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <output name="p_values" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F03\t1\.02283\d*\t5\.89624\d*\t3\.74296\d*e-08\t.*"/>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <output name="selected" ftype="txt">
                <assert_contents>
                    <has_line_matching expression="F0[123]" n="3"/>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="de-test.json" text="60 Crohn's β &gt;5%, 60 healthy"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests each feature for a difference between groups, or for an effect on survival. This is the
differential-expression half of INDEED.

**What goes in**

@STUDY_HELP@

**What comes out**

- **P-values**: each feature's effect, test statistic, p-value and q-value (false discovery rate). A positive
  effect means higher in the case group, or a higher risk.
- **Selected features**: the ids that pass the q-value limit.
- With a test cohort, its **p-values** for the same features.
- **For the report**: all of this, for *diffnet-report*.

**What comes next**

Give the p-values to *activity-score*. In a survival study, also give the selected features to *glasso-fit*
and *perm-diffnet*, under *Filters*, *Use only these features*.
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
