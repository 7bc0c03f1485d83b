<tool id="netmarker_finish_analysis" name="finish-analysis" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Add cross-validation, shuffles and subsamples, and gather all tables</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
        <xml name="table" tokens="name,file,label,kinds" token_format="tabular">
            <expand macro="result" name="@NAME@" file="@FILE@" label="@LABEL@" format="@FORMAT@">
                <filter>@WHOLE@ and kind_selector in '@KINDS@'</filter>
            </expand>
        </xml>
    </macros>
    <expand macro="runtime" operation="2428"/>
    <command><![CDATA[
        #set $chain = 'jdinac' if $kind_selector == 'jdinac' else 'indeed'
        @WRITE_PARAMS@ $chain &&
        netmarker $chain @OPTIONS@ --no-report
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="settings" optional="false"/>
        <param name="kind_selector" type="select" label="The settings are for">
            <option value="classification" selected="true">INDEED, with groups or a quantity</option>
            <option value="survival">INDEED, with survival</option>
            <option value="jdinac">JDINAC</option>
        </param>
        <expand macro="study"/>
        <expand macro="--test-matrix"/>
        <expand macro="--test-samples"/>
        <!-- One field for all of them would take every cohort's steps at once, where a workflow is mapped over cohorts. -->
        <repeat name="finished" title="Finished step" help="With none, this one job runs all the steps.">
            <param argument="--results" type="data" format="zip" label="Its dataset 'For the report'"/>
        </repeat>
        <section name="files" title="Other files that the steps had">
            <expand macro="--annotations"/>
            <expand macro="--sets"/>
            <expand macro="--regulators"/>
            <expand macro="--features"/>
            <expand macro="--pairs"/>
        </section>
        <expand macro="shards"/>
    </inputs>
    <outputs>
        <collection name="tables" type="list" label="All tables: ${tool.name} on ${on_string}">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="outputs" format="tabular"/>
            <filter>@WHOLE@</filter>
        </collection>
        <expand macro="table" name="ranking" file="ranking.tsv" label="Ranking" kinds="classification survival"/>
        <expand macro="table" name="edges" file="edges.tsv" label="Edges" kinds="classification survival"/>
        <expand macro="table" name="tested_sets" file="sets.tsv" label="Tested sets" kinds="classification survival"/>
        <expand macro="table" name="pair_edges" file="pair-edges.tsv" label="Selected pairs" kinds="jdinac"/>
        <expand macro="table" name="predictions" file="predictions.tsv" label="Predictions" kinds="classification jdinac"/>
        <expand macro="table" name="risk" file="risk.tsv" label="Risk scores" kinds="survival"/>
        <expand macro="table" name="classifier" file="classifier.npz" format="npz" label="Saved classifier" kinds="classification jdinac"/>
        <expand macro="table" name="saved_model" file="cox-model.npz" format="npz" label="Saved model" kinds="survival"/>
        <expand macro="for_report">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="shard_result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="settings" value="settings.json" ftype="json"/>
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <output name="ranking" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\t1\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list">
                <element name="stability" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="13"/>
                    </assert_contents>
                </element>
            </output_collection>
            <expand macro="bundle_holds" record="cv.json" text="each of 2 folds"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Repeats a whole analysis as its settings ask: inside folds, to judge it without a test cohort; on shuffled
outcomes, to see what chance gives; and on subsamples, to see which candidates come back. It then gathers the
tables of all the steps, with the features' names if you gave any.

**What goes in**

The **settings** from *plan-analysis*, the same files, and each finished step's *For the report*. Steps that
were made with other files or settings are refused. With no steps, this one job does the whole analysis.

**What comes out**

The main tables and the model, a collection of **all tables**, and **For the report**, a zip file of everything.

**What comes next**

Give **For the report**, and nothing else, to *diffnet-report*.

@SHARD_HELP@

Only the repeats are spread in this way, so give the finished steps.
    ]]></help>
    <expand macro="citations"/>
</tool>
