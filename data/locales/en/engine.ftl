# Answers and verdicts, wherever they are shown.

fallback = I couldn't find a clear answer to this question in the documentation. Could you add more detail? You can also search [the documentation]({ $link }) directly.
fallback-without-link = I couldn't find a clear answer to this question in the documentation. Could you add more detail?
contact = If you still need help, ask a moderator or someone on the team.
disclaimer = {""}

level-high = High confidence
level-medium = Medium confidence
level-low = Low confidence
level-none = No answer
warning-low = This answer may be wrong or incomplete. Check the sources before you rely on it.
notice-llm-failed = The language model could not write an answer, so this one is quoted from the documentation.
notice-llm-down = The language model is not responding, so I could only look for text to quote. The documentation may still hold the answer.
notice-trimmed = Part of this answer was removed, because the documentation does not back it.
notice-llm-unfounded = The language model's answer was not backed by the documentation, so this one is quoted from it.

reason-no-passages = Nothing in the documentation matches.
reason-refusal = The language model found no answer in the closest sections.
reason-uncited = The answer cites no section.
reason-similarity-high = One section is very similar to the question ({ $score }).
reason-similarity-medium = The closest sections are fairly similar to the question ({ $score } on average).
reason-similarity-low = The closest sections are only loosely similar to the question ({ $score } on average).
reason-similarity-below-threshold = The closest section's similarity is { $score }, under the threshold of { $threshold }.
reason-trimmed = A statement did not pass the check against the documentation.
reason-cut-off = The language model ran out of room, so the end of the answer is missing.
reason-close-match = A section matches the question closely.
reason-fair-match = The cited sections match the question fairly well.
reason-unclear-match = The closest sections are related, but may not answer this.
reason-loose-match = No section matches the question closely.
reason-direct-answer = The text seems to state the answer directly.
reason-no-direct-answer = The text does not seem to state the answer directly.
reason-words-covered = The text uses the question's key words.
reason-words-missing = Key words of the question are missing from the text.
reason-stands-out = The best match stands out from the rest.
reason-many-match = Several sections match about equally, and none stands out.
reason-unknown-words = The documentation never mentions { $words }.
reason-named-article = This is the provision that the question names.
reason-statements-supported = The cited sections back the answer's statements.
reason-statements-doubtful = Not every statement could be confirmed in the cited sections.
reason-unfounded = The language model's answer did not pass the check against the documentation.
reason-clarification = The answer depends on something that the question does not say.
reason-locally-checked = The language model could not check its answer, so only a weaker check was made.
reason-answers-fully = The cited sections deal with this very question.
reason-answers-partly = The cited sections may answer only part of the question.
reason-statements-inferred = Some statements are inferred from the cited sections, not stated in them.
reason-bad-record = Answers on this topic have often been wrong.

verdict-supported = The documentation appears to support this.
verdict-contradicted = The documentation appears to contradict this.
verdict-not-covered = The documentation does not appear to cover this.
verdict-partly-covered = The documentation appears to cover only part of this.
verdict-withheld = The evidence is too unclear for a verdict.
not-covered = That does not make it false. You can search [the documentation]({ $link }) yourself.
not-covered-without-link = That does not make it false.
warning-low-verdict = This verdict may be wrong. Read the evidence before you rely on it.
notice-disputed = The documentation seems to disagree with itself here, so both passages are shown.

reason-says-so = The quoted text says the same.
reason-says-otherwise = The quoted text says otherwise.
reason-leans = The quoted text points that way, but may not say it outright.
reason-number-differs = The claim says { $claimed }, the docs say { $documented }.
reason-literal-absent = The closest sections never mention “{ $literal }”.
reason-says-neither = No section that was found says this or the opposite.
reason-unclear = The closest text is related, but does not settle it.
reason-judged = The language model decided this, with a quotation that was found in the documentation.
reason-unchecked = Not checked: only the first { $limit } statements are.
reason-similar = Its similarity to the documentation is { $score }, and the threshold is { $threshold }.

calibration-own = Measured on { $cases } of this collection's own cases.
calibration-outdated = Your own calibration was fitted for other models or signals, so it is kept but not used. Its threshold still holds. Refit it with footnote calibrate SET --judge, or from new feedback with /admin calibrate.
calibration-shipped = Measured on other documents. Run footnote calibrate to check it on yours.
calibration-unmeasured = Unmeasured: the level follows a fixed rule, and the confidence is not a probability.

notice-threads-only = This answer comes from other members' solved threads, not from the documentation.
reason-threads-only = Only solved threads back this answer, and they may be wrong or out of date.
dateline-thread = solved thread, { $month }
dateline-release-notes = release notes, { $month }
dateline-staff-answer = staff answer, { $month }
dateline-month = { $month ->
    [1] January
    [2] February
    [3] March
    [4] April
    [5] May
    [6] June
    [7] July
    [8] August
    [9] September
    [10] October
    [11] November
   *[12] December
  } { $year }
