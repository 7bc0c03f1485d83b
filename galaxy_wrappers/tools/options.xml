<!-- Written by `make generate`. Do not edit. -->
<macros>
    <xml name="--absent-as-zero" token_label="A feature that the measurements do not list was not detected" token_help="For profiles that list only the taxa that were found.">
        <param argument="--absent-as-zero" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--all-groups" token_label="Make one test across three or more levels of the group column" token_help="">
        <param argument="--all-groups" type="hidden" value="true">
            <yield />
        </param>
    </xml>
    <xml name="--annotations" token_label="Table of feature ids and names" token_help="" token_optional="true">
        <param argument="--annotations" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--as-published" token_label="Follow the paper's own procedure" token_help="Its choices take the place of the defaults. Any field that you fill in still wins.">
        <param argument="--as-published" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--association" token_label="Correlation" token_help="" token_optional="false">
        <param argument="--association" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="partial" selected="true">Partial correlation</option>
            <option value="pearson">Pearson's</option>
            <option value="spearman">Spearman's</option>
            <option value="shape">Dependence of any shape</option>
            <yield />
        </param>
    </xml>
    <xml name="--bandwidth" token_label="Smoothing" token_help="The kernel's width, as a multiple of Silverman's rule. If empty: 1.5." token_optional="true">
        <param argument="--bandwidth" type="float" optional="@OPTIONAL@" min="0.01" max="100" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--batch" token_label="Column of batches or sites" token_help="They are taken out, and are never used to predict. New samples may come from new batches." token_optional="true">
        <param argument="--batch" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--case" token_label="Case group" token_help="As it is written in that column, such as tumour." token_optional="true">
        <param argument="--case" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--clip" token_label="Limit each feature to this many standard deviations from its mean" token_help="0 sets no limit. If empty: 2.0." token_optional="true">
        <param argument="--clip" type="float" optional="@OPTIONAL@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--control" token_label="Control group" token_help="Needed only if the column has more than two groups." token_optional="true">
        <param argument="--control" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--covariates" token_label="Columns to adjust for" token_help="Names between commas, such as age,sex." token_optional="true">
        <param argument="--covariates" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--cutoff" token_label="Call a sample a case above" token_help="" token_optional="false">
        <param argument="--cutoff" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="0.5" selected="true">A probability of 0.5</option>
            <option value="youden">Youden's cut-off, from the training samples</option>
            <yield />
        </param>
    </xml>
    <xml name="--cv" token_label="Cross-validation folds" token_help="With no test cohort, 5 measures performance by repeating the whole analysis in five folds." token_optional="true">
        <param argument="--cv" type="integer" optional="@OPTIONAL@" min="2" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--cv-by" token_label="Column of sites to leave out in turn" token_help="In place of random folds." token_optional="true">
        <param argument="--cv-by" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--decimal" token_label="Decimal mark" token_help="" token_optional="true">
        <param argument="--decimal" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="point">Point</option>
            <option value="comma">Comma</option>
            <yield />
        </param>
    </xml>
    <xml name="--densities" token_label="Densities" token_help="From kde-pairs, run with the same files, groups, transform, filters and covariates." token_optional="true">
        <param argument="--densities" type="data" optional="@OPTIONAL@" format="npz" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--dependence-only" token_label="Look only at how two features relate" token_help="Otherwise a pair also scores if either feature differs on its own.">
        <param argument="--dependence-only" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--diffnet" token_label="Network test" token_help="From the same run of perm-diffnet." token_optional="true">
        <param argument="--diffnet" type="data" optional="@OPTIONAL@" format="json" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--draw" token_label="Also draw this feature, set, or pair such as TP53,MDM2" token_help="Repeatable." token_optional="true">
        <param argument="--draw" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--edges" token_label="Edges" token_help="From perm-diffnet." token_optional="false">
        <param argument="--edges" type="data" optional="@OPTIONAL@" format="tabular,tsv" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--effect" token_label="Pool the features' effects" token_help="" token_optional="false">
        <param argument="--effect" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="standardised" selected="true">In standard deviations, which suits different platforms</option>
            <option value="raw">In their own units</option>
            <yield />
        </param>
    </xml>
    <xml name="--event" token_label="Column that says whether the event happened" token_help="" token_optional="true">
        <param argument="--event" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--event-level" token_label="Its value for an event" token_help="Not needed if that is 1, yes, dead or the like." token_optional="true">
        <param argument="--event-level" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--exclude" token_label="Leave out these samples" token_help="A column and one of its levels, such as site=Berlin." token_optional="true">
        <param argument="--exclude" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--expect" token_label="Another cohort's edges" token_help="From perm-diffnet, to test whether its pattern of rewiring recurs in this study." token_optional="true">
        <param argument="--expect" type="data" optional="@OPTIONAL@" format="tabular,tsv" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--exposure" token_label="Column that holds the quantity" token_help="" token_optional="true">
        <param argument="--exposure" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--features" token_label="Use only these features" token_help="One id on each line, such as the selected features from de-test." token_optional="true">
        <param argument="--features" type="data" optional="@OPTIONAL@" format="txt" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--fit" token_label="Network fit" token_help="From glasso-fit, run with the same files, groups, transform, filters and covariates." token_optional="true">
        <param argument="--fit" type="data" optional="@OPTIONAL@" format="json" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--folds" token_label="Folds for choosing the penalty" token_help="If empty: 5, or fewer for a smaller group." token_optional="true">
        <param argument="--folds" type="integer" optional="@OPTIONAL@" min="2" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--group" token_label="Column that holds the groups" token_help="Its name in the sample sheet." token_optional="false" token_value="group">
        <param argument="--group" type="text" optional="@OPTIONAL@" value="@VALUE@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--horizon" token_label="Time that divides high from low risk" token_help="In the unit of the survival times. High risk is an event by then; low risk is follow-up past it." token_optional="true">
        <param argument="--horizon" type="float" optional="@OPTIONAL@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--id-column" token_label="Column that holds the rows' ids" token_help="" token_optional="true">
        <param argument="--id-column" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--impute" token_label="Fill each feature's gaps with" token_help="" token_optional="true">
        <param argument="--impute" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="half-minimum">Half its minimum</option>
            <option value="median">Its median</option>
            <yield />
        </param>
    </xml>
    <xml name="--label" token_label="Column of names" token_help="In that table or, without it, among the measurements' own annotations." token_optional="true">
        <param argument="--label" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--lambda-rule" token_label="Penalty" token_help="If empty: the sparser one for pair densities, otherwise the best." token_optional="true">
        <param argument="--lambda-rule" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="min">The best in cross-validation</option>
            <option value="1se">The sparsest within a standard error of the best</option>
            <yield />
        </param>
    </xml>
    <xml name="--lambdas" token_label="Penalty" token_help="One number, or two between commas for case and control. A larger one gives fewer edges." token_optional="true">
        <param argument="--lambda" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--layer" token_label="Layer of the h5ad file" token_help="Its name, or raw. If empty: X." token_optional="true">
        <param argument="--layer" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--leave-one-out" token_label="Leave out one subject at a time instead" token_help="">
        <param argument="--leave-one-out" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--long" token_label="For a table with a row for each value: its columns of features, samples and values" token_help="" token_optional="true">
        <param argument="--long" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--match-by" token_label="Column that has the sets' kind of id" token_help="In the table of ids and names, or else in the measurements. If empty: --label." token_optional="true">
        <param argument="--match-by" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--matrix" token_label="Measurements" token_help="Features by samples, either way round." token_optional="false">
        <param argument="--matrix" type="data" optional="@OPTIONAL@" format="@MATRIX_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-edge-p" token_label="Use edges with a p-value under this instead" token_help="The paper uses 0.05, which lets in many chance edges." token_optional="true">
        <param argument="--max-edge-p" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-edge-q" token_label="Edges with a q-value of at most this make neighbours" token_help="If empty: 0.1." token_optional="true">
        <param argument="--max-edge-q" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-missing" token_label="Drop features missing in more than this share of samples" token_help="From 0 to 1." token_optional="true">
        <param argument="--max-missing" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-pairs" token_label="Pairs that each split keeps" token_help="If empty: 1000." token_optional="true">
        <param argument="--max-pairs" type="integer" optional="@OPTIONAL@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-q" token_label="Select features with a q-value of at most" token_help="" token_optional="false" token_value="0.05">
        <param argument="--max-q" type="float" optional="@OPTIONAL@" value="@VALUE@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-qc-cv" token_label="Drop features whose coefficient of variation in the pooled samples is over this" token_help="" token_optional="false" token_value="0.3">
        <param argument="--max-qc-cv" type="float" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-size" token_label="Test only sets with at most this many measured features" token_help="" token_optional="false" token_value="500">
        <param argument="--max-size" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="2" max="5000" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--max-zeros" token_label="Drop features that are zero in more than this share of samples" token_help="From 0 to 1." token_optional="true">
        <param argument="--max-zeros" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--merge" token_label="Results of all the shards" token_help="Every other field must be as it was for the shards." token_optional="true">
        <param argument="--merge" type="data" optional="@OPTIONAL@" format="npz" multiple="true" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--merge-duplicates" token_label="Join features that have the same id by" token_help="" token_optional="true">
        <param argument="--merge-duplicates" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="sum">Sum</option>
            <option value="mean">Mean</option>
            <option value="max">Maximum</option>
            <yield />
        </param>
    </xml>
    <xml name="--min-prevalence" token_label="Drop features detected in less than this share of samples" token_help="From 0 to 1." token_optional="true">
        <param argument="--min-prevalence" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--min-selected" token_label="Select at least this many" token_help="If empty: 0, or 100 in a whole survival chain." token_optional="true">
        <param argument="--min-selected" type="integer" optional="@OPTIONAL@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--min-size" token_label="Test only sets with at least this many measured features" token_help="" token_optional="false" token_value="5">
        <param argument="--min-size" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="2" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--min-variance" token_label="Drop features of less variance than this" token_help="After the transform." token_optional="true">
        <param argument="--min-variance" type="float" optional="@OPTIONAL@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--min-weight" token_label="An edge is a pair that this many splits select" token_help="If empty: a fifth of them." token_optional="true">
        <param argument="--min-weight" type="integer" optional="@OPTIONAL@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--model" token_label="Saved classifier" token_help="It transforms and filters the new samples as it did the old. Their groups need not be known." token_optional="true">
        <param argument="--model" type="data" optional="@OPTIONAL@" format="npz" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--n-features" token_label="Features" token_help="" token_optional="false" token_value="100">
        <param argument="--n-features" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="5" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--n-per-group" token_label="Samples in each group of each cohort" token_help="" token_optional="false" token_value="100">
        <param argument="--n-per-group" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="2" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--names" token_label="Name of this layer" token_help="Such as proteins. Name every layer or none. If empty: layer1, layer2." token_optional="true">
        <param argument="--names" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--network-features" token_label="Features in the networks" token_help="A number keeps that many, the most variable ones. auto keeps 500 of over 2,000. If empty: auto in a whole analysis, else all." token_optional="true">
        <param argument="--network-features" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--no-scan" token_label="Leave out the scan of plain correlations" token_help="">
        <param argument="--no-scan" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--no-sets" token_label="Test no sets" token_help="Otherwise modules are tested, if no file gives sets.">
        <param argument="--no-sets" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--no-values" token_label="Leave the samples' values, and all plots of them, out of the report" token_help="">
        <param argument="--no-values" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--normalise" token_label="Even out the samples by" token_help="" token_optional="true">
        <param argument="--normalise" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="total">Total</option>
            <option value="median">Median</option>
            <option value="pqn">Probabilistic quotient</option>
            <yield />
        </param>
    </xml>
    <xml name="--null" token_label="Shuffle" token_help="If empty: labels." token_optional="true">
        <param argument="--null" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="labels">The group labels</option>
            <option value="within-group">Each feature within its group (the paper's way; it calls too many edges)</option>
            <yield />
        </param>
    </xml>
    <xml name="--only" token_label="Use only these samples" token_help="A column and one of its levels, such as sex=female." token_optional="true">
        <param argument="--only" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--p-column" token_label="Column of unadjusted p-values" token_help="Needed only if its name is unusual." token_optional="true">
        <param argument="--p-column" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--pair" token_label="Column that names each sample's subject" token_help="Fill this in if some samples come from the same subject." token_optional="true">
        <param argument="--pair" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--pairs" token_label="Consider only these pairs" token_help="Two feature ids on each line, such as known interactions." token_optional="true">
        <param argument="--pairs" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--pairs-only" token_label="Predict from the pairs alone" token_help="As the JDINAC paper does. Otherwise single features are used too.">
        <param argument="--pairs-only" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--panel" token_label="Build the model from at most this many features" token_help="" token_optional="true">
        <param argument="--panel" type="integer" optional="@OPTIONAL@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--permutations" token_label="Permutations" token_help="More give finer p-values, and take longer in proportion." token_optional="false" token_value="1000">
        <param argument="--permutations" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--prevalence" token_label="The share of cases among the patients that it is meant for" token_help="If empty: the test cohort's." token_optional="true">
        <param argument="--prevalence" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--products" token_label="Fit on the products of every two features (cPLR)" token_help="">
        <param argument="--products" type="hidden" value="true">
            <yield />
        </param>
    </xml>
    <xml name="--pseudo-count" token_label="Pseudo-count" token_help="This many samples' weight is added to both densities, to steady their ratio. If empty: 0.5." token_optional="true">
        <param argument="--pseudo-count" type="float" optional="@OPTIONAL@" min="0.001" max="1000" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--pvalues" token_label="P-values" token_help="From de-test, or a DESeq2, limma or edgeR table with a header line." token_optional="false">
        <param argument="--pvalues" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--qc-samples" token_label="The pooled quality-control samples, as type=QC" token_help="They filter the features, and are left out." token_optional="true">
        <param argument="--qc-samples" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--random-sets" token_label="Random feature sets to compare the ranking with" token_help="" token_optional="false" token_value="20">
        <param argument="--random-sets" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--rank" token_label="Sum taxa to this rank" token_help="" token_optional="true">
        <param argument="--rank" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="kingdom">Kingdom</option>
            <option value="phylum">Phylum</option>
            <option value="class">Class</option>
            <option value="order">Order</option>
            <option value="family">Family</option>
            <option value="genus">Genus</option>
            <option value="species">Species</option>
            <yield />
        </param>
    </xml>
    <xml name="--ranking" token_label="Ranking" token_help="From activity-score." token_optional="true">
        <param argument="--ranking" type="data" optional="@OPTIONAL@" format="tabular,tsv,csv" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--refit" token_label="Refit the selected features with no penalty" token_help="As the INDEED paper does.">
        <param argument="--refit" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--regulators" token_label="Regulators and their targets" token_help="A table with two columns." token_optional="true">
        <param argument="--regulators" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--resamples" token_label="Subsamples" token_help="Repeat the analysis on so many random halves of the subjects, such as 100, to see what comes back." token_optional="false" token_value="0">
        <param argument="--resamples" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--results" token_label="Results to show" token_help="Choose the dataset called 'For the report' from each step of one analysis." token_optional="false">
        <param argument="--results" type="data" optional="@OPTIONAL@" format="zip" multiple="true" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--rewiring" token_label="Rewiring of features" token_help="From perm-diffnet or rewire-scan. With it, each feature is classed as shifted, rewired, both or neither." token_optional="true">
        <param argument="--rewiring" type="data" optional="@OPTIONAL@" format="tabular,tsv" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--ridge" token_label="Share of the penalty that is squared" token_help="It lets similar terms be selected together. If empty: 0.9." token_optional="true">
        <param argument="--ridge" type="float" optional="@OPTIONAL@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--sample-prefix" token_label="Samples are the columns that start with" token_help="Such as LFQ intensity." token_optional="true">
        <param argument="--sample-prefix" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--samples" token_label="Sample sheet" token_help="A row for each sample. Needed unless the measurements' file carries it, as BIOM and h5ad can." token_optional="true">
        <param argument="--samples" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--samples-in" token_label="The samples are the table's" token_help="" token_optional="true">
        <param argument="--samples-in" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="columns">Columns</option>
            <option value="rows">Rows</option>
            <yield />
        </param>
    </xml>
    <xml name="--scenario" token_label="What differs between the groups" token_help="" token_optional="false">
        <param argument="--scenario" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="rewired" selected="true">Some modules are rewired, and some means are shifted</option>
            <option value="null">Nothing</option>
            <option value="jdinac-1">JDINAC 1: correlations change sign</option>
            <option value="jdinac-2">JDINAC 2: correlations appear</option>
            <option value="jdinac-3">JDINAC 3: the same correlations, with more variance</option>
            <option value="jdinac-4">JDINAC 4: a curved relation appears</option>
            <option value="jdinac-exponential">JDINAC 4, with an exponential curve</option>
            <option value="jdinac-variance">JDINAC 4, with more noise</option>
            <option value="jdinac-outliers">JDINAC 2, with outliers and missing values</option>
            <option value="jdinac-unbalanced">JDINAC 2, with five cases for each control</option>
            <yield />
        </param>
    </xml>
    <xml name="--seed" token_label="Random seed" token_help="The same seed gives the same result." token_optional="false" token_value="1">
        <param argument="--seed" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--separate-lambdas" token_label="Keep each group's own cross-validated penalty" token_help="As the INDEED paper does.">
        <param argument="--separate-lambdas" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--set-aside" token_label="Rows or columns that are not measurements" token_help="Names between commas." token_optional="true">
        <param argument="--set-aside" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--sets" token_label="Sets" token_help="A GMT file, or a table of set and feature. With neither sets nor regulators, modules are tested." token_optional="true">
        <param argument="--sets" type="data" optional="@OPTIONAL@" format="txt,@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--shape-features" token_label="Test the pairs of at most this many features" token_help="The most variable ones." token_optional="false" token_value="1000">
        <param argument="--shape-features" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="2" max="5000" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--shape-permutations" token_label="Permutations for the pairs' q-values" token_help="0 gives no q-values." token_optional="false" token_value="200">
        <param argument="--shape-permutations" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--shard" token_label="Shard" token_help="Choose the whole collection from plan-shards, with the folder button, to start a job for each shard." token_optional="true">
        <param argument="--shard" type="data" optional="@OPTIONAL@" format="txt" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--sheet" token_label="Worksheet that holds the measurements" token_help="" token_optional="true">
        <param argument="--sheet" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--specificity" token_label="Also fix a cut-off that has this specificity in the training cohort" token_help="" token_optional="false" token_value="0.9">
        <param argument="--specificity" type="float" optional="@OPTIONAL@" value="@VALUE@" min="0" max="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--splits" token_label="Splits" token_help="How many models to fit. Each halving of the samples gives two." token_optional="false" token_value="20">
        <param argument="--splits" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="2" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--sum-by" token_label="Sum single cells by these columns" token_help="Names between commas, such as donor." token_optional="true">
        <param argument="--sum-by" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--test" token_label="Test" token_help="If empty, the design decides, and the larger p-value of two tests is taken. A test that you choose gives its textbook values." token_optional="true">
        <param argument="--test" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="student">Student's t-test</option>
            <option value="welch">Welch's t-test</option>
            <option value="paired">Paired t-test</option>
            <option value="wilcoxon">Wilcoxon test</option>
            <option value="anova">ANOVA</option>
            <option value="linear">Linear model</option>
            <option value="logistic">Logistic regression</option>
            <option value="cox">Cox regression</option>
            <yield />
        </param>
    </xml>
    <xml name="--test-matrix" token_label="Test measurements" token_help="" token_optional="true">
        <param argument="--test-matrix" type="data" optional="@OPTIONAL@" format="@MATRIX_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--test-pvalues" token_label="P-values from an independent cohort" token_help="To count how many of the top features are significant in both cohorts, with the same sign." token_optional="true">
        <param argument="--test-pvalues" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--test-samples" token_label="Test sample sheet" token_help="With the same columns as the first sheet." token_optional="true">
        <param argument="--test-samples" type="data" optional="@OPTIONAL@" format="@TABLE_FORMATS@" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--test-scale" token_label="Standardise the new samples" token_help="" token_optional="true">
        <param argument="--test-scale" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="training">As the training cohort (the default)</option>
            <option value="cohort">On their own, for another platform</option>
            <yield />
        </param>
    </xml>
    <xml name="--time" token_label="Column of survival times" token_help="The time to the event or to the last follow-up." token_optional="true">
        <param argument="--time" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--time-unit" token_label="The unit of the survival times, such as years" token_help="" token_optional="true">
        <param argument="--time-unit" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false" />
            <yield />
        </param>
    </xml>
    <xml name="--top" token_label="Number of top features to offer the model" token_help="" token_optional="true">
        <param argument="--top" type="integer" optional="@OPTIONAL@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--top-variable" token_label="Keep only this many of the most variable features" token_help="If empty, all are kept. The time that a network takes rises steeply with its features." token_optional="true">
        <param argument="--top-variable" type="integer" optional="@OPTIONAL@" min="1" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--transform" token_label="Transform" token_help="Leave it empty for values that are already on a log scale." token_optional="true">
        <param argument="--transform" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="none">none: use raw values</option>
            <option value="log2">log2: intensities</option>
            <option value="log-cpm">log-cpm: RNA-seq counts</option>
            <option value="clr">clr: microbiome counts or proportions</option>
            <option value="rank-normal">rank-normal: any values</option>
            <yield />
        </param>
    </xml>
    <xml name="--transforms" token_label="Transform" token_help="" token_optional="false">
        <param argument="--transform" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="none" selected="true">none: keep the values</option>
            <option value="log2">log2: intensities</option>
            <option value="log-cpm">log-cpm: RNA-seq counts</option>
            <option value="clr">clr: microbiome counts or proportions</option>
            <option value="rank-normal">rank-normal: any values</option>
            <yield />
        </param>
    </xml>
    <xml name="--write-features" token_label="Also give the pairs' log ratios" token_help="For other machine-learning tools.">
        <param argument="--write-features" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--y-randomise" token_label="Shuffles" token_help="Repeat the analysis this often on shuffled outcomes. It needs a test cohort or folds." token_optional="false" token_value="0">
        <param argument="--y-randomise" type="integer" optional="@OPTIONAL@" value="@VALUE@" min="0" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--zero-as-missing" token_label="Read a zero as not measured" token_help="As MaxQuant means it.">
        <param argument="--zero-as-missing" type="boolean" label="@LABEL@" help="@HELP@">
            <yield />
        </param>
    </xml>
    <xml name="--association-other" token_label="Correlation" token_help="" token_optional="false">
        <param argument="--association" type="select" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <option value="pearson" selected="true">Pearson's</option>
            <option value="spearman">Spearman's</option>
            <option value="shape">Dependence of any shape</option>
            <yield />
        </param>
    </xml>
    <xml name="more_indeed">
        <section name="more" title="More options">
            <expand macro="--seed" />
            <expand macro="--test" />
            <expand macro="--max-q" />
            <expand macro="--min-selected" />
            <expand macro="--lambdas" />
            <expand macro="--separate-lambdas" />
            <expand macro="--null" />
            <expand macro="--association" />
            <expand macro="--network-features" />
            <expand macro="--max-edge-p" />
            <expand macro="--max-edge-q" />
            <expand macro="--folds" />
            <expand macro="--leave-one-out" />
            <expand macro="--refit" />
            <expand macro="--cutoff" />
            <expand macro="--random-sets" />
            <expand macro="--clip" />
            <expand macro="--specificity" />
            <expand macro="--prevalence" />
            <expand macro="--time-unit" />
        </section>
    </xml>
    <xml name="more_jdinac">
        <section name="more" title="More options">
            <expand macro="--seed" />
            <expand macro="--splits" />
            <expand macro="--max-pairs" />
            <expand macro="--bandwidth" />
            <expand macro="--pseudo-count" />
            <expand macro="--write-features" />
            <expand macro="--folds" />
            <expand macro="--leave-one-out" />
            <expand macro="--min-weight" />
            <expand macro="--cutoff" />
            <expand macro="--pairs-only" />
            <expand macro="--specificity" />
            <expand macro="--prevalence" />
            <expand macro="--shape-permutations" />
            <expand macro="--shape-features" />
        </section>
    </xml>
    <xml name="more_omics_prep">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
        </section>
    </xml>
    <xml name="more_study_qc">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_de_test">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_glasso_fit">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="--network-features" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_perm_diffnet">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="--expect" />
            <expand macro="--network-features" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_rewire_scan">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_set_diffnet">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_activity_score">
        <section name="more" title="More options">
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_kde_pairs">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_l1_classify">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="--specificity" />
            <expand macro="--prevalence" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_survival_eval">
        <section name="more" title="More options">
            <expand macro="--only" />
            <expand macro="--exclude" />
            <expand macro="--time-unit" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_cohort_meta" />
    <xml name="more_diffnet_report">
        <section name="more" title="More options">
            <expand macro="--no-values" />
            <expand macro="--draw" />
            <expand macro="settings" />
        </section>
    </xml>
    <xml name="more_diffnet_simulate" />
</macros>
