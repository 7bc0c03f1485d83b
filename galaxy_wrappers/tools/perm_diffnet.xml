<tool id="netmarker_perm_diffnet" name="perm-diffnet" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>Test which edges and features are rewired</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
        <import>fields.xml</import>
    </macros>
    <expand macro="runtime" operation="3927"/>
    <command><![CDATA[
        @WRITE_PARAMS@ perm-diffnet &&
        perm-diffnet @OPTIONS@
        @SHARD_OR_BUNDLE@
    ]]></command>
    <expand macro="form_as_json"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="comparison"/>
        <expand macro="scale"/>
        <conditional name="network">
            <param name="network_selector" type="select" label="Edges are">
                <option value="fit" selected="true">Partial correlations, with the penalty from glasso-fit</option>
                <option value="penalty">Partial correlations, with a penalty that I give</option>
                <option value="plain">Plain correlations, or dependence of any shape</option>
            </param>
            <when value="fit">
                <expand macro="--fit" optional="false"/>
            </when>
            <when value="penalty">
                <expand macro="lambda"/>
            </when>
            <when value="plain">
                <expand macro="--association-other"/>
            </when>
        </conditional>
        <expand macro="--permutations"/>
        <expand macro="shards"/>
        <expand macro="test_cohort" expanded="false" help="If you have one, it is tested for the same pattern of rewiring."/>
        <expand macro="adjustment"/>
        <expand macro="--as-published"/>
        <section name="permuting" title="How to permute">
            <expand macro="--null"/>
            <expand macro="--max-edge-p" label="Count edges with a p-value under this as candidates" help="If empty: 0.05."/>
            <expand macro="--seed"/>
        </section>
        <expand macro="preparation"/>
        <expand macro="layout"/>
        <expand macro="more_perm_diffnet"/>
    </inputs>
    <outputs>
        <expand macro="result" name="edges" file="edges.tsv" label="Edges">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="rewiring" file="rewiring.tsv" label="Rewiring of features">
            <filter>@WHOLE@</filter>
        </expand>
        <expand macro="result" name="edges_again" file="edge-replication.tsv" label="Edges in both cohorts">
            <filter>@WHOLE@ and (test_cohort['test_matrix'] or more['expect'])</filter>
        </expand>
        <expand macro="result" name="network_test" file="perm-diffnet.json" format="json" label="Network test">
            <filter>@WHOLE@</filter>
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
            <conditional name="network">
                <param name="network_selector" value="penalty"/>
                <param name="lambda" value="0.2"/>
            </conditional>
            <param name="permutations" value="200"/>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="F01\tF04\t0\.41\d*\t0\.0\t0\.41\d*\tgained\t0\.00\d*\t.*"/>
                </assert_contents>
            </output>
            <output name="network_test" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="permutations" value="200"/>
                    <has_text text="The networks differ between the groups"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <param name="matrix" value="matrix.h5ad" ftype="h5ad"/>
            <conditional name="groups">
                <param name="groups_selector" value="quantity"/>
                <param name="exposure" value="age"/>
            </conditional>
            <conditional name="network">
                <param name="network_selector" value="plain"/>
            </conditional>
            <param name="permutations" value="50"/>
            <section name="test_cohort">
                <param name="test_matrix" value="test-matrix.tsv" ftype="tabular"/>
                <param name="test_samples" value="test-samples.csv" ftype="csv"/>
            </section>
            <output name="edges_again" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="67"/>
                </assert_contents>
            </output>
            <expand macro="bundle_holds" record="perm-diffnet.json" text="along age"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests which edges differ between groups or along a quantity, and whether the networks differ at all. It shuffles the
samples many times and fits the networks anew each time, to see how large a difference chance gives.

**What goes in**

The **network fit** from *glasso-fit*, and the study that it was fitted to.

@STUDY_HELP@

**What comes out**

- **Edges**: every pair that has an edge in either group, with both correlations, their difference, the kind
  of change (such as gained or lost in the case group), a p-value and a q-value.
- **Rewiring of features**: how far each feature's edges changed in all, with a p-value and a q-value. A
  feature can be rewired though none of its edges is significant.
- **Network test**: the global p-value, and the features that entered the networks. If the global p-value is
  above 0.05, the edges may be chance.
- With a test cohort, **Edges in both cohorts**: each edge's change there, with a one-sided p-value. The
  network test then also says whether the pattern recurs as a whole.
- **For the report**: all of this, for *diffnet-report*.

**What comes next**

Give the edges and the network test to *activity-score*.

@SHARD_HELP@
    ]]></help>
    <citations>
        <expand macro="cite_indeed"/>
    </citations>
</tool>
