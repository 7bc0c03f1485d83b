<tool id="netmarker_plan_analysis" name="plan-analysis" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Check a study, and choose the settings of all steps at once</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="2428"/>
    <command><![CDATA[
        @WRITE_PARAMS@ $method.method_selector '$chosen_settings' &&
        netmarker $method.method_selector @OPTIONS@ --check
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <conditional name="groups">
            <param name="groups_selector" type="select" label="Compare samples by">
                <expand macro="designs"/>
            </param>
            <when value="column">
                <expand macro="group"/>
                <expand macro="required_case"/>
                <expand macro="--control"/>
            </when>
            <expand macro="beyond_two_groups"/>
            <expand macro="by_survival"/>
        </conditional>
        <expand macro="scale"/>
        <expand macro="adjustment"/>
        <expand macro="test_cohort" expanded="false"/>
        <section name="repeats" title="Cross-validation, shuffles and subsamples">
            <expand macro="--cv"/>
            <expand macro="--cv-by"/>
            <expand macro="--y-randomise"/>
            <expand macro="--resamples"/>
        </section>
        <conditional name="method">
            <param name="method_selector" type="select" label="Method">
                <option value="indeed" selected="true">INDEED</option>
                <option value="jdinac">JDINAC, for two groups</option>
            </param>
            <when value="indeed">
                <expand macro="--permutations"/>
                <expand macro="--top" help="If empty: 1,000."/>
                <expand macro="--ridge"/>
                <expand macro="--lambda-rule" help="If empty: the best."/>
                <section name="pathways" title="Pathways and regulators">
                    <expand macro="--sets"/>
                    <expand macro="--regulators"/>
                    <expand macro="--match-by"/>
                    <expand macro="--min-size"/>
                    <expand macro="--max-size"/>
                </section>
                <expand macro="more_indeed"/>
            </when>
            <when value="jdinac">
                <expand macro="--dependence-only"/>
                <expand macro="--ridge" help="It lets similar pairs be selected together. If empty: 0.3."/>
                <expand macro="--lambda-rule" help="If empty: the largest within a standard error."/>
                <expand macro="more_jdinac"/>
            </when>
        </conditional>
        <expand macro="--panel"/>
        <expand macro="--as-published"/>
        <section name="chosen" title="Choice of samples">
            <expand macro="--only"/>
            <expand macro="--exclude"/>
        </section>
        <expand macro="filters"/>
        <section name="shown" title="Names and values in the report">
            <expand macro="--annotations"/>
            <expand macro="--label"/>
            <expand macro="--no-values"/>
        </section>
        <expand macro="layout"/>
    </inputs>
    <outputs>
        <data name="chosen_settings" format="json" label="Settings: ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <section name="repeats">
                <param name="cv" value="3"/>
            </section>
            <output name="chosen_settings" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="cv" value="3"/>
                    <has_json_property_with_text property="case" text="Crohn's β &gt;5%"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="No fault was found"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Takes the settings of a whole analysis in one form, and checks them against the study. A wrong name of a
column or group is found here, in seconds. It is the first step of every ready workflow.

**What goes in**

@STUDY_HELP@

**What comes out**

**Settings**. They hold no file, so later tools need the study too.

**What comes next**

Give the settings to *finish-analysis*, which can run all the rest. Or give them to each step, under *More
options*.
    ]]></help>
    <expand macro="citations"/>
</tool>
