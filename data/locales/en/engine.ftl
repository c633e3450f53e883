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

reason-no-passages = Nothing in the documentation matches.
reason-refusal = The language model found no answer in the closest sections.
reason-uncited = The answer cites no section.
reason-similarity-high = One section is very similar to the question ({ $score }).
reason-similarity-medium = The closest sections are fairly similar to the question ({ $score } on average).
reason-similarity-low = The closest sections are only loosely similar to the question ({ $score } on average).
reason-similarity-below-threshold = The closest section's similarity is { $score }, under the threshold of { $threshold }.

calibration-unmeasured = Unmeasured: the level follows a fixed rule, and the confidence is not a probability.
