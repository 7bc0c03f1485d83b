<tool id="netmarker_kde_pairs" name="kde-pairs" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Estimate each group's joint density of feature pairs</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="2238"/>
    <command><![CDATA[
        @WRITE_PARAMS@ kde-pairs &&
        kde-pairs @OPTIONS@
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="two_groups"/>
        <expand macro="scale"/>
        <expand macro="--dependence-only"/>
        <expand macro="shards"/>
        <expand macro="adjustment"/>
        <expand macro="--as-published"/>
        <section name="estimation" title="Pairs and densities">
            <expand macro="--splits"/>
            <expand macro="--max-pairs"/>
            <expand macro="--pairs"/>
            <expand macro="--bandwidth"/>
            <expand macro="--pseudo-count"/>
            <expand macro="--write-features"/>
            <expand macro="--seed"/>
        </section>
        <expand macro="test_cohort" expanded="false" help="If you have one, give it here too, so that the pairs are limited to the features that it has."/>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_kde_pairs"/>
    </inputs>
    <outputs>
        <expand macro="result" name="densities" file="densities.npz" format="npz" label="Densities">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="pair_scores" file="pairs.tsv" label="Pair scores">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="log_ratios" file="pair-features.tsv" label="Log ratios">
            <filter>@WHOLE@ and estimation['write_features']</filter>
        </expand>
        <expand macro="result" name="test_log_ratios" file="test-pair-features.tsv" label="Test cohort's log ratios">
            <filter>@WHOLE@ and estimation['write_features'] and test_cohort['test_matrix']</filter>
        </expand>
        <expand macro="for_report">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="shard_result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <expand macro="test_groups"/>
            <param name="dependence_only" value="true"/>
            <section name="estimation">
                <param name="splits" value="4"/>
                <param name="write_features" value="true"/>
            </section>
            <output name="pair_scores" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\tF04\t0\.50\d*\t0\.31\d*\t0\.19\d*"/>
                    <has_n_lines n="67"/>
                </assert_contents>
            </output>
            <output name="log_ratios" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="121"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="kde-pairs.json" text="Each of 4 splits kept all 66 pairs."/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

The first step of JDINAC. For each pair of features it estimates how their values are spread together in each
group, on random halves of the samples. This finds changed relations of any shape, not only straight lines.

**What goes in**

@STUDY_HELP@

**What comes out**

- **Densities**, for *l1-classify*.
- **Pair scores**: how well each pair tells the groups apart, and how much of that comes from the features on
  their own (marginal) and from their relation (dependence).
- **Log ratios**, if you asked for them: a row for each pair and a column for each sample.
- **For the report**: all of this, for *diffnet-report*.

**What comes next**

*l1-classify*, with *Pair densities* and the same files, groups, transform, filters and covariates.

@SHARD_HELP@
    ]]></help>
    <citations>
        <expand macro="cite_jdinac"/>
    </citations>
</tool>
