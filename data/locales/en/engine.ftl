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
