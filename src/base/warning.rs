//! The kinds of warning, and how binary files hold a warning.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::{Diagnostic, Warning};
use super::string_enum::{StringEnum, string_enum};

string_enum! {
    /// The kinds of warning. They are stable, so test these and show the message.
    pub enum WarningCode {
        AlwaysDropped = "always-dropped",
        BestIteration = "best-iteration",
        BrokenColumn = "broken-column",
        CacheRules = "cache-rules",
        CacheWithoutNames = "cache-without-names",
        CategoryCodes = "category-codes",
        ConsequenceColumn = "consequence-column",
        ContextIgnored = "context-ignored",
        CostOutOfRange = "cost-out-of-range",
        DateColumn = "date-column",
        DefaultReward = "default-reward",
        DesignMismatch = "design-mismatch",
        DominantUser = "dominant-user",
        DsjsonAsJson = "dsjson-as-json",
        EmptyRows = "empty-rows",
        EqualEffects = "equal-effects",
        EstimatesDisagree = "estimates-disagree",
        Extrapolation = "extrapolation",
        FewTargetValues = "few-target-values",
        FormulaColumn = "formula-column",
        IdentifierColumn = "identifier-column",
        JoinedHeader = "joined-header",
        LabelAsTag = "label-as-tag",
        LimitValues = "limit-values",
        LogisticLabel = "logistic-label",
        LoneAction = "lone-action",
        ManyColumns = "many-columns",
        MergedFeatures = "merged-features",
        MergedUsers = "merged-users",
        MissingOutcome = "missing-outcome",
        MissingTarget = "missing-target",
        MissingValue = "missing-value",
        MixedColumn = "mixed-column",
        MixedUnits = "mixed-units",
        NamedAction = "named-action",
        NanFeature = "nan-feature",
        NestedValues = "nested-values",
        NoActions = "no-actions",
        NoBar = "no-bar",
        NoHeader = "no-header",
        NoLabels = "no-labels",
        NoProbability = "no-probability",
        NoRanking = "no-ranking",
        NoSplits = "no-splits",
        NoValidation = "no-validation",
        NotAnEvent = "not-an-event",
        NoteRows = "note-rows",
        NumberAsText = "number-as-text",
        OnlyBars = "only-bars",
        OtherSheets = "other-sheets",
        ProbabilityClamped = "probability-clamped",
        /// Only a table that an earlier release stored has this.
        QueryIds = "query-ids",
        RareActions = "rare-actions",
        RareFeatures = "rare-features",
        RenamedColumns = "renamed-columns",
        RepeatedHeader = "repeated-header",
        RepeatedUsers = "repeated-users",
        RoundedNumbers = "rounded-numbers",
        SameLog = "same-log",
        SharedCost = "shared-cost",
        ShiftedNumbers = "shifted-numbers",
        ShortRows = "short-rows",
        SimilarLabels = "similar-labels",
        SingleColumn = "single-column",
        SkipLearn = "skip-learn",
        SkippedEvent = "skipped-event",
        SpaceAfterColon = "space-after-colon",
        StrayWords = "stray-words",
        TabInLabel = "tab-in-label",
        TargetLeak = "target-leak",
        TextColumn = "text-column",
        TinyTarget = "tiny-target",
        TitleRows = "title-rows",
        TotalRow = "total-row",
        TrainingRows = "training-rows",
        UnitsRow = "units-row",
        UnknownAction = "unknown-action",
        UnknownLabel = "unknown-label",
        UnlabelledEvent = "unlabelled-event",
        UnloggedOffset = "unlogged-offset",
        UnmatchedReward = "unmatched-reward",
        UnnamedEvent = "unnamed-event",
        UnseenCategory = "unseen-category",
        UnseenMissing = "unseen-missing",
        UnusableEvent = "unusable-event",
        UnusedBudget = "unused-budget",
        UnusedInteraction = "unused-interaction",
        WeakLog = "weak-log",
    }
}

/// A binary file holds the code's name, the message, the line, the row, the column and the count.
/// A warning with more than those has an empty name, and its JSON in place of the message.
type Stored = (String, String, Option<usize>, Option<usize>, Option<String>, Option<usize>);

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            return Diagnostic::serialize(self, out);
        }
        let Self { code, message, line, row, column, count, total, advice } = self;
        let json = (total.is_some() || advice.is_some())
            .then(|| serde_json::to_string(self).expect("a warning has a JSON form"));
        let name = if json.is_some() { "" } else { code.name() };
        (name, json.as_ref().unwrap_or(message), line, row, column, count).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Warning {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return Diagnostic::deserialize(from);
        }
        let (name, message, line, row, column, count) = Stored::deserialize(from)?;
        match WarningCode::from_name(&name) {
            Some(code) => Ok(Self { line, row, column, count, ..Self::new(code, message) }),
            None => serde_json::from_slice(message.as_bytes()).map_err(de::Error::custom),
        }
    }
}
