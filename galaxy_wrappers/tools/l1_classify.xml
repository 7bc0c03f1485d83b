<tool id="netmarker_l1_classify" name="l1-classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Fit a classifier and judge it on new samples</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
        <token name="@FITS@">task['task_selector'] == 'fit'</token>
        <token name="@ON_DENSITIES@">task['task_selector'] == 'fit' and task['terms']['terms_selector'] == 'densities'</token>
        <token name="@IS_SHARD@">task.get('terms', {}).get('shards', {}).get('shards_selector') == 'one'</token>
    </macros>
    <expand macro="runtime" operation="2990"/>
    <command><![CDATA[
        @WRITE_PARAMS@ l1-classify &&
        l1-classify @OPTIONS@
        #if $task.task_selector == 'fit' and $task.terms.terms_selector == 'densities' and $task.terms.shards.shards_selector == 'one'
            #set $shards = $task.terms.shards
            @ONE_SHARD@
        #else
            && @BUNDLE@
        #end if
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <conditional name="task">
            <param name="task_selector" type="select" label="Task">
                <option value="fit" selected="true">Fit a classifier to these samples</option>
                <option value="apply">Apply a saved classifier to these samples</option>
            </param>
            <when value="fit">
                <expand macro="comparison"/>
                <expand macro="scale"/>
                <conditional name="terms">
                    <param name="terms_selector" type="select" label="Build it from">
                        <option value="ranking" selected="true">The top of a ranking (INDEED)</option>
                        <option value="densities">Pair densities (JDINAC)</option>
                        <option value="all">All features</option>
                        <option value="products">The products of every two features</option>
                    </param>
                    <when value="ranking">
                        <expand macro="ranking"/>
                        <expand macro="--top"/>
                        <section name="ranking_options" title="Comparison, shrinkage and refit">
                            <expand macro="--random-sets"/>
                            <expand macro="linear"/>
                            <expand macro="--refit"/>
                        </section>
                    </when>
                    <when value="densities">
                        <expand macro="--densities" optional="false"/>
                        <expand macro="shards"/>
                        <section name="ensemble" title="Choice of edges">
                            <expand macro="--min-weight"/>
                            <expand macro="--pairs-only"/>
                            <expand macro="--ridge"/>
                            <expand macro="--shape-permutations"/>
                            <expand macro="--shape-features"/>
                        </section>
                    </when>
                    <when value="all">
                        <expand macro="linear"/>
                        <expand macro="--refit"/>
                    </when>
                    <when value="products">
                        <expand macro="--products"/>
                        <expand macro="--refit"/>
                    </when>
                </conditional>
                <expand macro="--panel"/>
                <expand macro="test_cohort"/>
                <expand macro="adjustment"/>
                <expand macro="--as-published"/>
                <section name="penalty" title="Penalty and cut-off">
                    <expand macro="folds"/>
                    <expand macro="--lambda-rule"/>
                    <expand macro="--cutoff"/>
                    <expand macro="--seed"/>
                </section>
                <expand macro="preparation"/>
            </when>
            <when value="apply">
                <expand macro="--model" optional="false"/>
                <expand macro="--absent-as-zero"/>
                <expand macro="--test-scale"/>
                <section name="renamed" title="Columns that have other names in this sheet">
                    <expand macro="--group" help="" optional="true" value=""/>
                    <expand macro="--pair" help=""/>
                    <expand macro="--batch" help=""/>
                </section>
            </when>
        </conditional>
        <expand macro="layout"/>
        <expand macro="more_l1_classify"/>
    </inputs>
    <outputs>
        <expand macro="result" name="predictions" file="predictions.tsv" label="Predictions">
            <filter>not @IS_SHARD@</filter>
        </expand>
        <expand macro="result" name="coefficients" file="coefficients.tsv" label="Coefficients">
            <filter>not @IS_SHARD@</filter>
        </expand>
        <expand macro="result" name="classifier" file="classifier.npz" format="npz" label="Saved classifier">
            <filter>@FITS@ and not @IS_SHARD@</filter>
        </expand>
        <expand macro="panel_results" formula="formula.txt">
            <filter>@FITS@ and task['terms']['terms_selector'] in ('ranking', 'all')</filter>
        </expand>
        <expand macro="result" name="pair_edges" file="pair-edges.tsv" label="Selected pairs">
            <filter>@ON_DENSITIES@ and not @IS_SHARD@</filter>
        </expand>
        <expand macro="result" name="hubs" file="hubs.tsv" label="Hubs">
            <filter>@ON_DENSITIES@ and not @IS_SHARD@</filter>
        </expand>
        <expand macro="result" name="graph" file="pair-network.graphml" format="xml" label="GraphML network">
            <filter>@ON_DENSITIES@ and not @IS_SHARD@</filter>
        </expand>
        <expand macro="for_report">
            <filter>not @IS_SHARD@</filter>
        </expand>
        <expand macro="shard_result" if="@IS_SHARD@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <conditional name="task">
                <param name="task_selector" value="fit"/>
                <expand macro="test_groups"/>
                <conditional name="terms">
                    <param name="terms_selector" value="products"/>
                </conditional>
            </conditional>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="S\d+\ttrain\tCrohn's β &gt;5%\t0\.\d+\t.*" n="60"/>
                </assert_contents>
            </output>
            <output name="coefficients" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="F01.+F04"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="l1-classify.json" text="of 66 products of two features"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits a logistic classifier with an L1 penalty, which keeps only the most useful features or pairs, and judges
it on a test cohort. It can also apply a saved classifier to new samples.

**What goes in**

A study, with the **ranking** from *activity-score* or the **densities** from *kde-pairs*. For a performance
figure it also needs a **test cohort**: samples that took no part in the ranking or the densities.

@STUDY_HELP@

**What comes out**

- **Predictions**: each sample's probability of being a case.
- **Coefficients** of the features or pairs that were kept, and the **saved classifier**.
- With densities, JDINAC's network: the **selected pairs**, whose weight is the number of splits that chose
  them and whose q-value says if their relation changed, the **hubs**, and a **GraphML network** for Cytoscape or Gephi.
- **For the report**: all of this, the test cohort's AUC and accuracy, and the comparison of the ranking with
  others, for *diffnet-report*.

**What comes next**

*diffnet-report*.

@SHARD_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
