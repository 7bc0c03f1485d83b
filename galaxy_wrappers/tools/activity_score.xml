<tool id="netmarker_activity_score" name="activity-score" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Rank features by their own and their neighbours' evidence</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3927"/>
    <command><![CDATA[
        @WRITE_PARAMS@ activity-score &&
        activity-score @OPTIONS@ &&
        @BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="--edges"/>
        <expand macro="--diffnet" optional="false"/>
        <expand macro="--pvalues"/>
        <expand macro="--rewiring"/>
        <section name="neighbours" title="Neighbours">
            <expand macro="--max-edge-q"/>
            <expand macro="--max-edge-p"/>
        </section>
        <expand macro="--as-published"/>
        <section name="other" title="Replication and other programs' tables">
            <expand macro="--test-pvalues"/>
            <expand macro="--top" label="Number of top features to compare" help="If empty: 50."/>
            <expand macro="--p-column"/>
        </section>
        <expand macro="more_activity_score"/>
    </inputs>
    <outputs>
        <expand macro="result" name="ranking" file="ranking.tsv" label="Ranking"/>
        <expand macro="result" name="graph" file="network.graphml" format="xml" label="GraphML network"/>
        <expand macro="result" name="replication" file="replication.tsv" label="Replication">
            <filter>other['test_pvalues']</filter>
        </expand>
        <expand macro="for_report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="edges" value="edges.tsv" ftype="tabular"/>
            <param name="diffnet" value="perm-diffnet.json" ftype="json"/>
            <param name="pvalues" value="de.tsv" ftype="tabular"/>
            <output name="ranking" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\t1\t10\.3919\d*\t.*"/>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <output name="graph" ftype="xml">
                <assert_contents>
                    <is_valid_xml/>
                    <has_text text="&lt;node " n="12"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks features by INDEED's activity score: a feature's own evidence of a difference (a z-score), plus that of
its neighbours in the differential network. A feature that changes little can rank high if it is rewired to
others that change much.

**What goes in**

The **edges** and the **network test** from *perm-diffnet*, and the **p-values** from *de-test*. With
the **rewiring of features** too, the ranking says whether each one is shifted, rewired, both or neither.

**What comes out**

- **Ranking**: each feature's rank, score, p-value, number of neighbours (degree) and their ids.
- **GraphML network**: download it, and give it the ending .graphml to open it in Cytoscape or Gephi.
- **Replication**, if you gave an independent cohort's p-values.
- **For the report**: all of this, for *diffnet-report*.

**What comes next**

Give the ranking to *l1-classify* or *survival-eval*, to see how well its top predicts in new patients.
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
