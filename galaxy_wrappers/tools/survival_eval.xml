<tool id="netmarker_survival_eval" name="survival-eval" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Fit a survival model and judge it on new patients</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3659"/>
    <command><![CDATA[
        @WRITE_PARAMS@ survival-eval &&
        survival-eval @OPTIONS@ &&
        @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <conditional name="task">
            <param name="task_selector" type="select" label="Task">
                <option value="fit" selected="true">Fit a model to these patients</option>
                <option value="apply">Apply a saved model to these patients</option>
            </param>
            <when value="fit">
                <expand macro="follow_up"/>
                <expand macro="scale"/>
                <conditional name="terms">
                    <param name="terms_selector" type="select" label="Build it from">
                        <option value="ranking" selected="true">The top of a ranking (INDEED)</option>
                        <option value="all">All features</option>
                    </param>
                    <when value="ranking">
                        <expand macro="ranking"/>
                        <expand macro="--top"/>
                    </when>
                    <when value="all"/>
                </conditional>
                <expand macro="--panel"/>
                <expand macro="--horizon" label="Time at which to give each patient's risk" help="If empty: the median time of an event."/>
                <expand macro="test_cohort"/>
                <expand macro="adjustment"/>
                <expand macro="--as-published"/>
                <section name="penalty" title="Penalty, refit and comparison">
                    <expand macro="folds"/>
                    <expand macro="--lambda-rule" help="If empty: the best."/>
                    <expand macro="linear"/>
                    <expand macro="--refit"/>
                    <expand macro="--random-sets"/>
                    <expand macro="--seed"/>
                </section>
                <expand macro="preparation"/>
            </when>
            <when value="apply">
                <expand macro="--model" label="Saved model" help="It transforms and filters the new samples as it did the old. Their survival need not be known." optional="false"/>
                <expand macro="--absent-as-zero"/>
                <expand macro="--test-scale"/>
                <section name="renamed" title="Columns that have other names in this sheet">
                    <expand macro="--time" help=""/>
                    <expand macro="--event"/>
                    <expand macro="--event-level"/>
                    <expand macro="--pair" help=""/>
                    <expand macro="--batch" help=""/>
                </section>
            </when>
        </conditional>
        <expand macro="layout"/>
        <expand macro="more_survival_eval"/>
    </inputs>
    <outputs>
        <expand macro="result" name="risk" file="risk.tsv" label="Risk scores"/>
        <expand macro="result" name="hazard_ratios" file="cox.tsv" label="Hazard ratios"/>
        <expand macro="result" name="saved_model" file="cox-model.npz" format="npz" label="Saved model">
            <filter>task['task_selector'] == 'fit'</filter>
        </expand>
        <expand macro="panel_results" formula="cox-formula.txt">
            <filter>task['task_selector'] == 'fit'</filter>
        </expand>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <conditional name="task">
                <param name="task_selector" value="fit"/>
                <param name="time" value="time"/>
                <param name="event" value="event"/>
                <conditional name="terms">
                    <param name="terms_selector" value="all"/>
                </conditional>
            </conditional>
            <output name="hazard_ratios" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F0[123]\t0\.\d+\t1\.\d+.*" n="3"/>
                </assert_contents>
            </output>
            <output name="risk" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="S001\ttrain\t4\.79\t0\t.*"/>
                    <has_n_lines n="121"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits a Cox model with an L1 penalty, which keeps only the most useful features, divides patients into high
and low risk, and judges that on a test cohort. It can also apply a saved model to new patients.

**What goes in**

A study whose sample sheet has a survival time and an event for each patient, and the **ranking** from
*activity-score*. To measure performance it also needs a **test cohort**: patients who took no part in the
ranking.

@STUDY_HELP@

**What comes out**

- **Risk scores**: each patient's score and risk group.
- **Hazard ratios** of the features that were kept, and the **saved model**.
- **For the report**: all of this, the test cohort's concordance and Kaplan-Meier curves, and the comparison of
  the ranking with others, for *diffnet-report*.

**What comes next**

*diffnet-report*.
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
