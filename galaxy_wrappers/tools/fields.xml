<macros>
    <!-- Text is passed as typed, which is safe only because it never reaches a command line. -->
    <xml name="text" tokens="argument,label" token_help="">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="required_text" tokens="argument,label" token_help="" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="false" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="empty_field" message="Fill in this field."/>
        </param>
    </xml>
    <xml name="share" tokens="argument,label" token_help="From 0 to 1.">
        <param argument="@ARGUMENT@" type="float" min="0" max="1" optional="true" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="1" min="0" label="Random seed" help="The same seed gives the same result."/>
    </xml>

    <xml name="as_published">
        <param argument="--as-published" type="boolean" label="Follow the paper's own procedure" help="Its choices take the place of the defaults. Any field that you fill in still wins."/>
    </xml>

    <xml name="samples">
        <param argument="--samples" type="data" format="@TABLE_FORMATS@" optional="true" label="Sample sheet" help="A row for each sample. Needed unless the measurements' file carries it, as BIOM and h5ad can."/>
    </xml>
    <xml name="study">
        <param argument="--matrix" type="data" format="@MATRIX_FORMATS@" label="Measurements" help="Features by samples, either way round."/>
        <expand macro="samples"/>
    </xml>

    <xml name="group">
        <expand macro="required_text" argument="--group" value="group" label="Column that holds the groups" help="Its name in the sample sheet."/>
    </xml>
    <xml name="required_case">
        <expand macro="required_text" argument="--case" label="Case group" help="As it is written in that column, such as tumour."/>
    </xml>
    <xml name="follow_up">
        <expand macro="required_text" argument="--time" label="Column of survival times" help="The time to the event or to the last follow-up."/>
        <expand macro="required_text" argument="--event" label="Column that says whether the event happened"/>
        <expand macro="event_level"/>
    </xml>
    <xml name="event_level">
        <expand macro="text" argument="--event-level" label="Its value for an event" help="Not needed if that is 1, yes, dead or the like."/>
    </xml>
    <xml name="horizon" token_optional="false">
        <param argument="--horizon" type="float" min="0" optional="@OPTIONAL@" label="Time that divides high from low risk" help="In the unit of the survival times. High risk is an event by then; low risk is follow-up past it."/>
    </xml>
    <xml name="groups" token_optional_horizon="false">
        <conditional name="groups">
            <param name="groups_selector" type="select" label="Compare samples by">
                <option value="column" selected="true">Group, such as tumour and normal</option>
                <option value="survival">Survival time</option>
            </param>
            <when value="column">
                <expand macro="group"/>
                <yield/>
                <expand macro="text" argument="--control" label="Control group" help="Needed only if the column has more than two groups."/>
            </when>
            <when value="survival">
                <expand macro="follow_up"/>
                <expand macro="horizon" optional="@OPTIONAL_HORIZON@"/>
            </when>
        </conditional>
    </xml>
    <xml name="two_groups">
        <expand macro="groups">
            <expand macro="required_case"/>
        </expand>
    </xml>
    <xml name="adjustment">
        <section name="adjustment" title="Covariates, paired samples and batches">
            <expand macro="text" argument="--covariates" label="Columns to adjust for" help="Names between commas, such as age,sex."/>
            <expand macro="text" argument="--pair" label="Column that names each sample's subject" help="Fill this in if some samples come from the same subject."/>
            <expand macro="text" argument="--batch" label="Column of batches or sites" help="They are taken out, and are never used to predict. New samples may come from new batches."/>
        </section>
    </xml>

    <xml name="transforms">
        <option value="log2">log2: intensities</option>
        <option value="log-cpm">log-cpm: RNA-seq counts</option>
        <option value="clr">clr: microbiome counts or proportions</option>
        <option value="rank-normal">rank-normal: any values</option>
    </xml>
    <xml name="top_variable">
        <param argument="--top-variable" type="integer" min="1" optional="true" label="Keep only this many of the most variable features" help="If empty, all are kept. The time that a network takes rises steeply with its features."/>
    </xml>
    <xml name="scale">
        <param argument="--transform" type="select" optional="true" label="Transform" help="Leave it empty for values that are already on a log scale.">
            <expand macro="transforms"/>
            <option value="none">none: use raw values</option>
        </param>
        <expand macro="top_variable"/>
    </xml>
    <xml name="preparation">
        <section name="preparation" title="Filters, normalisation and missing values">
            <param argument="--features" type="data" format="txt" optional="true" label="Use only these features" help="One id on each line, such as the selected features from de-test."/>
            <expand macro="share" argument="--max-missing" label="Drop features missing in more than this share of samples"/>
            <expand macro="share" argument="--max-zeros" label="Drop features that are zero in more than this share of samples"/>
            <expand macro="share" argument="--min-prevalence" label="Drop features detected in less than this share of samples"/>
            <param argument="--min-variance" type="float" min="0" optional="true" label="Drop features of less variance than this" help="After the transform."/>
            <param argument="--normalise" type="select" optional="true" label="Even out the samples by">
                <option value="total">Total</option>
                <option value="median">Median</option>
                <option value="pqn">Probabilistic quotient</option>
            </param>
            <param argument="--zero-as-missing" type="boolean" label="Read a zero as not measured" help="As MaxQuant means it."/>
            <param argument="--impute" type="select" optional="true" label="Fill each feature's gaps with">
                <option value="half-minimum">Half its minimum</option>
                <option value="median">Its median</option>
            </param>
            <param argument="--merge-duplicates" type="select" optional="true" label="Join features that have the same id by">
                <option value="sum">Sum</option>
                <option value="mean">Mean</option>
                <option value="max">Maximum</option>
            </param>
            <param argument="--rank" type="select" optional="true" label="Sum taxa to this rank">
                <option value="kingdom">Kingdom</option>
                <option value="phylum">Phylum</option>
                <option value="class">Class</option>
                <option value="order">Order</option>
                <option value="family">Family</option>
                <option value="genus">Genus</option>
                <option value="species">Species</option>
            </param>
            <expand macro="text" argument="--sum-by" label="Sum single cells by these columns" help="Names between commas, such as donor."/>
        </section>
    </xml>
    <xml name="layout">
        <section name="layout" title="File layout" help="Needed only if a message asks for it.">
            <expand macro="text" argument="--sheet" label="Worksheet that holds the measurements"/>
            <expand macro="text" argument="--layer" label="Layer of the h5ad file" help="Its name, or raw. Otherwise X is read."/>
            <param argument="--samples-in" type="select" optional="true" label="The samples are the table's">
                <option value="columns">Columns</option>
                <option value="rows">Rows</option>
            </param>
            <expand macro="text" argument="--id-column" label="Column that holds the rows' ids"/>
            <expand macro="text" argument="--sample-prefix" label="Samples are the columns that start with" help="Such as LFQ intensity."/>
            <expand macro="text" argument="--set-aside" label="Rows or columns that are not measurements" help="Names between commas."/>
            <param argument="--decimal" type="select" optional="true" label="Decimal mark">
                <option value="point">Point</option>
                <option value="comma">Comma</option>
            </param>
        </section>
    </xml>

    <xml name="test_scale">
        <param argument="--test-scale" type="select" optional="true" label="Standardise the new samples">
            <option value="training">As the training cohort (the default)</option>
            <option value="cohort">On their own, for another platform</option>
        </param>
    </xml>
    <xml name="test_cohort" token_expanded="true" token_help="Independent samples on which to judge the model. Without them no performance figure is given.">
        <section name="test_cohort" title="Test cohort" expanded="@EXPANDED@" help="@HELP@">
            <param argument="--test-matrix" type="data" format="@MATRIX_FORMATS@" optional="true" label="Test measurements"/>
            <param argument="--test-samples" type="data" format="@TABLE_FORMATS@" optional="true" label="Test sample sheet" help="With the same columns as the first sheet."/>
            <expand macro="test_scale"/>
        </section>
    </xml>
    <!-- Galaxy preselects the newest table, and any table with a column of features would pass for a ranking. -->
    <xml name="ranking">
        <param argument="--ranking" type="data" format="tabular,tsv,csv" label="Ranking" help="From activity-score.">
            <validator type="dataset_metadata_in_range" metadata_name="columns" min="10" max="12" message="This is not a ranking. Choose the ranking from activity-score."/>
        </param>
    </xml>
    <xml name="absent_as_zero">
        <param argument="--absent-as-zero" type="boolean" label="A feature that the measurements do not list was not detected" help="For profiles that list only the taxa that were found."/>
    </xml>
    <xml name="top" token_label="Number of top features to offer the model">
        <param argument="--top" type="integer" value="50" min="1" label="@LABEL@"/>
    </xml>
    <xml name="refit">
        <param argument="--refit" type="boolean" label="Refit the selected features with no penalty" help="As the INDEED paper does."/>
    </xml>
    <xml name="random_sets">
        <param argument="--random-sets" type="integer" value="20" min="0" label="Random feature sets to compare the ranking with"/>
    </xml>
    <xml name="folds">
        <param argument="--folds" type="integer" min="2" optional="true" label="Folds for choosing the penalty" help="If empty, 5, or fewer for a smaller group."/>
        <param argument="--leave-one-out" type="boolean" label="Leave out one subject at a time instead"/>
    </xml>
    <xml name="lambda" token_help="">
        <param argument="--lambda" type="text" optional="true" label="Penalty" help="One number, or two between commas for case and control. A larger one gives fewer edges. @HELP@">
            <validator type="regex" message="Give a number such as 0.2, or two such as 0.2,0.3.">^[0-9.eE, -]*$</validator>
        </param>
    </xml>
    <xml name="shards">
        <conditional name="shards">
            <param name="shards_selector" type="select" label="Split the work over several jobs?">
                <option value="whole" selected="true">No, run one job</option>
                <option value="one">Do one shard</option>
                <option value="merge">Join the shards</option>
            </param>
            <when value="whole"/>
            <when value="one">
                <param argument="--shard" type="data" format="txt" label="Shard" help="Choose the whole collection from plan-shards, with the folder button, to start a job for each shard."/>
            </when>
            <when value="merge">
                <param argument="--merge" type="data" format="npz" multiple="true" label="Results of all the shards" help="Every other field must be as it was for the shards."/>
            </when>
        </conditional>
    </xml>
</macros>
