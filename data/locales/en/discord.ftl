# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Ask a question and get an answer from the documentation, with sources
command-verify = Check a claim against the documentation
command-search = List the sections of the documentation that best match a search
command-admin = Manage the bot
command-admin-reload = Read the documents again and report what changed
command-admin-status = Show the state of the index, the models and the queue
command-help = Explain the commands and what the labels mean
command-forget = Erase your stored questions and votes, in every server
command-admin-stats = Show how much was asked and how the answers fared
command-admin-gaps = List what people asked that the documentation did not answer
command-admin-calibrate = Preview a confidence that is fitted to votes and rulings
command-admin-review = Show the oldest answer that waits for review
command-admin-pause = Stop answering in this server
command-admin-resume = Start answering again
command-admin-set = Change a setting for this server
command-admin-answers = Manage the staff answers
command-answers-list = List the answers that staff have confirmed or written
command-answers-remove = Remove a staff answer
command-admin-setup = Choose the review channel, staff role and forums, and check my permissions
command-answer = Add or edit a staff answer (staff only)
command-answer-add = Write a staff answer to a question
command-answer-edit = Change a staff answer or its question
command-set-solved = Choose the tag that "This solved it" sets in a forum
command-set-threshold = Set the confidence under which no answer is given
command-set-review = Choose the channel where staff review answers
command-set-staff = Choose the role that reviews answers and is pinged for them
command-set-forum = Choose whether new posts in a forum are answered
command-set-channel = Limit where members may ask. With none listed, they may ask anywhere
command-set-role = Limit who may ask. With none listed, everyone may
menu-ask = Ask the docs
menu-review = Review this answer
menu-verify = Verify against the docs
option-question = What you want to know
option-attachment = A log, a config file or a screenshot
option-solved-tag = The name of one of its tags. Leave it out to set none
option-claim = The statement to check
option-query = The words to search for
option-private = Show the reply only to you
option-days = How many days back to look (30 if left out)
option-undo = Go back to the calibration before the last one
option-threshold = From 0 to 1. Leave it out to use the operator's
option-review-channel = A channel that only staff can read. Leave it out to turn reviews off
option-staff-role = Leave it out to have only admins review, with no ping
option-forum = The forum
option-answer-posts = Whether to answer its new posts
option-channel = The channel, with its threads
option-role = The role
option-listed = True adds it to the list, and False removes it
option-staff-answer = Type part of its question, and pick it from the list

## Answers, verdicts and search results

echo-asked = { $name } asked
echo-followed-up = { $name } followed up
echo-searched = { $name } searched for
echo-claimed = { $name } asked to check this claim
echo-message = From a message by { $name }
label-measured = { $level } ({ $percent }%)
label-no-verdict = No verdict
heading-sources = Sources
heading-near = These sections may help
heading-evidence = Evidence
heading-related = Related passage
heading-contact = More help
heading-disclaimer = Please note
notice-budget-spent = Today's allowance for the language model is used up, so this answer is quoted from the documentation.
answer-shortened = *Shortened to fit. The sources have the rest.*
statement-supported = Appears supported
statement-contradicted = Appears contradicted
statement-not-covered = Not covered
search-footer = Search results: the nearest sections, which may not hold an answer
search-nothing = No section matches this search.
list-more = … and { $count } more

## Conversation

talk-greeting = Hi! Ask me a question, with any error message that goes with it, and I'll look for the answer in the documentation.
talk-thanks = You're welcome!
talk-capabilities = I answer questions from this community's documentation, show my sources, and say so when I'm unsure. Describe your problem, and add any logs or config.
talk-failure = Sorry to hear that. Tell me what you tried and what happened, with any error message.
talk-acknowledgement = Ask again whenever you like.
notice-another-attempt = Sorry that didn't work. This is another attempt, without what you have already tried.
notice-ask-a-human = If this doesn't help, press “Ask a human”.
notice-screenshot = I can't read screenshots here. Please paste the text, or attach it as a file.
notice-attachment-unread = I could not read { $name }. I read up to { $count } attachments: text files of up to { $megabytes } MB, such as logs and config.
mentioned-role = You mentioned my role, so Discord does not show me your message. Please mention me, { $bot }, or use `/ask`.
question-deleted = This question has been deleted.
solved = Glad it helped! I've marked this post as solved.
solved-untagged = Glad it helped! Thanks for telling us.
solved-no-permission = Glad it helped! I could not set the tag, so please set it yourself. An admin can see why with `/admin setup`.
refused-not-your-post = Only the person who opened this post, or staff, can mark it as solved.
chat-opening = Ask a question about the documentation. Ctrl-D ends the conversation.

## When there is no result

refused-empty = There is no text to work with. Write a question or a claim and try again.
refused-too-long = That has { $chars } characters, and the limit is { $limit }. Please shorten it.
refused-too-fast = You're asking too quickly. Please wait { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    } and try again.
refused-busy = I'm busy with other questions right now. Please try again in a moment.
refused-dm = This command works only in a server, not in direct messages.
refused-not-admin = Only admins can use this command: it needs the Manage Server permission.
refused-reloading = A reload is already under way. Please wait for it to finish.
refused-stopping = I was shut down before I could finish. Please try again when I'm back.
refused-unknown-command = I don't know that command in this form. Restart Discord to refresh its list of commands.
refused-guild-too-fast = This server is asking more than I can take. Please try again in { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    }.
refused-not-served = Sorry, I haven't been set up to answer here. Whoever runs this bot can add this server or channel.
refused-paused = An admin has paused me in this server. Please try again later.
refused-channel = I don't answer in this channel. Please ask in { $channels }.
refused-role = In this server I answer only members with certain roles. An admin can tell you which.
refused-bot-message = That message is from a bot. Choose one that a person wrote.
refused-gone = I no longer have that question. You are welcome to ask it again.
refused-not-staff = Only staff can do this.
refused-no-reviewers = This server has no review channel, so please ask a moderator directly.
refused-no-answer = There is no answer text. Use **Correct** and write one.
refused-settled = Staff have already ruled on this answer.
refused-not-an-answer = That is not one of my answers.
refused-no-such-answer = There is no such staff answer here. Pick one from the suggestions.
refused-no-question = A staff answer needs the question that it answers.
refused-no-such-tag = That forum has no such tag. Its tags are: { $tags }
refused-threshold = The threshold must be from 0 to 1, such as 0.7.
refused-everyone = The staff role can't be the one that everyone has.
refused-cannot-post = I can't post in that channel. Give me View Channel, Send Messages and Embed Links there, and try again.
refused-no-intent = I can't read forum posts. Whoever runs this bot must turn on the Message Content intent and set `discord.message_content = true`.
refused-calibrating = A calibration is already under way. Please wait for it to finish.
refused-shared-collection = Another server uses the same documents and would be affected too. Whoever runs this bot can use `footnote calibrate --from-feedback`.
refused-nothing-to-undo = There is no calibration from feedback to undo.
fault = Something went wrong on my side, so please try again later (reference `{ $reference }`).
fault-timeout = That took me too long, so please try again later (reference `{ $reference }`).
fault-server = The search service that I rely on is not responding, so please try again later (reference `{ $reference }`).
fault-ledger = Something went wrong with my records, so please try again later (reference `{ $reference }`).
fault-permission = I lack a permission to post my reply in that channel, so use `/ask` there or tell an admin (reference `{ $reference }`).
fault-empty-index = I have no documents yet, so an admin needs to run `/admin reload` (reference `{ $reference }`).
fault-reload = The reload failed and I still answer from the documents as they were; the log has the cause (reference `{ $reference }`).

alert-source-failed = ⚠️ The source { $name } could not be refreshed, so answers come from what was last read of it. `/admin status` has the cause.
alert-source-recovered = ✅ The source { $name } is up to date again.
alert-llm-failed = ⚠️ The language model is not responding, so answers are quoted from the documentation for now.
alert-llm-recovered = ✅ The language model is responding again.
alert-embeddings-failed = ⚠️ The embedding server is not responding, so questions can't be answered for now.
alert-embeddings-recovered = ✅ The embedding server is responding again.
alert-storage-failed = ⚠️ I can't keep records for now, so answers have no buttons. `/admin status` has the cause.
alert-storage-recovered = ✅ I'm keeping records again.
alert-rerank-failed = ⚠️ The reranking server is not responding, so answers can't be quoted for now.
alert-rerank-recovered = ✅ The reranking server is responding again.

## /admin

heading-problems = Problems
heading-models = Models
heading-deciding = Confidence
reload-title = Reload finished
reload-summary =
    Pages: { $added } added, { $changed } changed, { $removed } removed, { $skipped } skipped, { $unchanged } unchanged.
    Passages: { $passages } in the index, { $embedded } newly embedded.
reload-rebuilt = The index was rebuilt: { $reason }
reload-warnings = Warnings
reload-added = Added
reload-changed = Changed
reload-removed = Removed
reload-skipped = Skipped
status-title = Status
status-index =
    Collection: { $collection }
    Pages: { $pages }
    Passages: { $passages }
    Indexed: { $indexed }
    Questions waiting: { $waiting }
    Reviews waiting: { $reviews }
status-models =
    Embedder: { $embedder }
    Reranker: { $reranker }
    LLM: { $llm }
status-deciding =
    Policy: { $policy }
    Threshold: { $threshold }
    Calibration: { $calibration }
status-none = none
status-never = never
status-budget = LLM calls today: { $calls } of { $budget }
setup-title = Set-up
setup-opening = Choose from the menus below. Each choice takes effect at once.
setup-here = This channel
setup-review = 1. Review channel
setup-staff = 2. Staff role
setup-forums = 3. Forums
setup-review-hint = Choose a channel that only staff can read. Doubtful answers go there.
setup-staff-hint = Choose the role that reviews answers. Without one, only admins do.
setup-forums-hint = Choose the forums whose new posts I should answer, if any.
setup-ready = ✅ { $place }
setup-missing = ⚠️ { $place }: give me { $permissions } there.
setup-unpingable = ⚠️ { $place }: I can't ping it. Make the role mentionable, or give me Mention Everyone in the review channel.
setup-gone = ⚠️ { $place } has been deleted, so choose another.
settings-title = Settings
settings-list =
    State: { $state }
    Threshold: { $threshold }
    Review channel: { $review }
    Staff role: { $staff }
    Forums: { $forums }
    Channels: { $channels }
    Roles: { $roles }
settings-answering = answering
settings-paused = paused
settings-all = all

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Helpful
button-not-helpful = Not helpful
button-why = Why this label?
button-human = Ask a human
button-search = Search the docs
button-follow-up = Follow up
button-solved = This solved it
button-confirm = Confirm
button-correct = Correct
button-retract = Retract
button-dismiss = Dismiss
button-next = Review the next
button-apply = Apply
form-follow-up = Your next question
form-question = Keep it as the staff answer to this question
form-question-hint = Word it for everyone, with nothing personal. Leave it empty to keep nothing.
form-staff-answer = Staff answer
form-staff-question = The question, worded for everyone
form-answer = The right answer
voted-helpful = Thanks! Your vote is now **helpful**.
voted-not-helpful = Thanks for telling us. Your vote is now **not helpful**.
human-sent = I've passed this to the staff. Their decision will appear here.
human-sent-privately = I've passed your question to the staff, without your name. I'll send you their decision as a direct message; if those are closed, press **Ask a human** again later.
human-waiting = The staff already have this question, and have not got to it yet.

## Reviews

cause-low = Low confidence
cause-voted-down = Voted down
cause-human = Someone asked for a human
cause-page-changed = A page behind this staff answer has changed
cause-chosen = Review this answer
heading-question = Question
heading-message = Message
heading-changed = Changed pages
review-greeting = Answers that need a look will come to this channel, with their questions. Make sure that only staff can read it.
review-private = Asked in private, and sent here by the asker.
review-no-answer = *There is no answer. Use **Correct** to write one.*
review-none = Nothing is waiting for review.
review-unrecorded = I have no record of this reply, but you can still correct or retract it.
digest-title = { $count ->
        [one] 1 more answer waits
       *[other] { $count } more answers wait
    } for review
ruled-saved = Done.
ruled-kept = Done. Whoever asks this from now on gets the staff answer.
ruled-untold = Your decision is saved, but I could not show it to the asker: the reply may be deleted, or their direct messages closed.
ruled-locked = Your decision is saved, but the thread is locked, so the reply there is unchanged. I have told the asker directly.
card-confirmed = Confirmed by { $name }. { $link }
card-corrected = Corrected by { $name }. { $link }
card-retracted = Retracted by { $name }. { $link }
card-dismissed = Dismissed by { $name }. { $link }
card-closed = This review is closed.
card-erased = What stood here has been erased.
outcome-confirmed = Staff have checked this answer and confirmed it.
outcome-corrected = Staff have written an answer in place of mine.
outcome-retracted = Staff have retracted this answer. Please don't rely on it.
outcome-dismissed = Staff have looked at this and closed it, without confirming or changing the reply.
label-confirmed = ✔ Confirmed by staff
label-corrected = ✔ Corrected by staff
label-retracted = Retracted by staff
label-dismissed = Closed by staff

## Staff answers

label-staff = ✔ Staff answer
label-staff-similar = Staff answer to a similar question
source-staff = Staff answer to “{ $question }”
staff-were-asked = Asked “{ $question }”, staff said:
reason-staff-same = Staff have confirmed or written the answer to this very question.
reason-staff-similar = The documentation gave no clear answer, but staff have answered a similar question. Check that it fits yours.
answers-title = Staff answers
answers-none = There are none yet. Confirm or correct an answer to add one.
answers-active = `{ $id }` { $question }
answers-suspended = `{ $id }` { $question } (suspended: a page has changed)
answers-removed = The staff answer is removed.

## Statistics, gaps and calibration. The chart can show only Latin-1 letters.

stats-title = Questions { $days ->
        [one] today
       *[other] in the last { $days } days
    }
stats-none = Nobody has asked anything in this period.
stats-summary =
    Questions: { $questions }
    People: { $people }
    Given a staff answer: { $staff }
    Posts left unanswered: { $silent }
    Fallback rate: { $fallback }%
    Time to reply: { $median } s at the median, { $slow } s at the 95th percentile
stats-share = { $name }: { $count } ({ $share }%)
stats-share-judged = { $name }: { $count } ({ $share }%), helpful in { $helpful }% of { $judged } judged
heading-levels = Replies from the documentation
heading-thresholds = Answers that each threshold would have shown (now { $threshold })
chart-title = Replies per day (UTC)
gaps-title = Unanswered { $days ->
        [one] today
       *[other] in the last { $days } days
    }
gaps-counts = { $people ->
        [one] 1 person
       *[other] { $people } people
    }, { $times ->
        [one] once
       *[other] { $times } times
    }
gaps-footer = Topics in all: { $count }. The file has every wording of each.
gaps-none = No public question went unanswered in this period.
calibrate-title = Calibration from feedback
calibrate-figures =
    Answers with feedback: { $answers }, of which staff ruled on { $ruled }. Judged right: { $right }%.
    Mean confidence: { $before }% without the feedback, { $after }% with it.
    Error (Brier score, cross-validated): { $error_before } without, { $error_after } with.
calibrate-similarity = The similarity policy has nothing to fit. It takes `policy = "calibrated"` to learn from feedback.
calibrate-too-little = There is too little feedback yet. It takes 20 rulings by staff or 25 votes from several people, and answers with either so far: { $answers }.
calibrate-no-better = The new fit is no better, so nothing changes.
calibrate-already = This fit is already in use.
calibrate-better = The new fit is better. This is a preview, and nothing has changed yet.
calibrate-stale = More feedback has come since your preview, so here is a new one.
calibrate-applied = The new fit is now in use.
calibrate-undone = The calibration is back to what it was before the last change.
calibrate-undo-here = To go back, use `/admin calibrate undo:True`.
calibrate-how-to-apply = To use it, run this again with --apply.
calibrate-how-to-undo = To go back, run `footnote calibrate --undo`.

## /help and /forget

help-title = Answers from the documentation
help-commands =
    I answer from this community's documents, show my sources, and say so when I'm unsure.

    `/ask` answers a question. You can also mention me, or choose **Apps › Ask the docs** on a message.
    `/verify` checks a claim, as does **Apps › Verify against the docs**.
    `/search` lists the nearest sections.
    `/forget` erases your questions and votes.

    Add `private: True` to keep a reply to yourself. The buttons under an answer let you vote, follow up, see why it got its label, or ask a human.
heading-labels = What the labels mean
help-high = very probably right.
help-medium = probably right.
help-low = may be wrong, so check the sources.
help-none = I found nothing clear enough, and won't guess.
help-staff = staff here have confirmed or written it.
heading-your-data = Your data
help-privacy = Questions are stored encrypted for { $days ->
        [one] 1 day
       *[other] { $days } days
    }. Staff can see public ones, and a private one only if you send it to them.
help-notice = {""}[Privacy notice]({ $link })
forgotten = Your data is erased (questions: { $questions }, votes: { $votes }). Messages that are already in a channel stay there until a moderator deletes them.

command-set-threads = Learn from a forum's solved threads, old ones included
option-source-tag = The tag of its solved threads. Leave it out to stop, and erase what is stored of them
command-admin-backtest = Replay the latest solved threads, and measure how often the answers are right
option-threads = How many threads to replay. 100 if left out
option-max-error = The percentage of answers that may be wrong. 10 if left out
settings-source = Learns from the solved threads in { $forum }
settings-source-closed = ⚠️ The threads in { $forum } are not used: I can't confirm that everyone who can ask, staff and admins included, may read them. Open the forum, or limit who asks with `/admin set role`.
status-threads = Solved threads from forums: { $threads }
gaps-drafts = ↳ marks a thread that answers it, and drafts.txt has a paragraph to review for each.
button-start = Start
backtest-title = Backtest
backtest-plan = Solved threads to replay: { $left } of { $cases }. That takes about { $usual } calls to the language model, and at most { $most }.
backtest-plan-docs = Sections to invent a request from: { $left } of { $cases }. That takes about { $usual } calls to the language model, and at most { $most }.
backtest-budget = Calls left in today's budget, which askers share: { $calls }. It stops before they run out, and can go on later.
backtest-judge-same = The judge is { $model }, the operator's own model, which also writes the answers and may be lenient with them. The operator can name another in `llm.judge_model`.
backtest-judge-other = The judge is { $model }, a model on the operator's own server. No person has checked its grades.
backtest-progress = Replaying: { $done } of { $left }. If this stops, run `/admin backtest` again to go on.
backtest-answered = Would have been answered: { $count } of { $of } ({ $percent }%), with a 95% interval of { $low } to { $high }%.
backtest-right = Right, of those answers: { $count } of { $of } ({ $percent }%; { $low } to { $high }%)
backtest-level = - { $level }: { $count } of { $of } ({ $percent }%; { $low } to { $high }%)
backtest-partly = Partly right, which counts as not right: { $count } of { $of } ({ $percent }%; { $low } to { $high }%)
backtest-from-threads = From earlier threads alone: { $count } of { $of } ({ $percent }%; { $low } to { $high }%)
backtest-threshold = A threshold of { $threshold } keeps errors under { $error }% with 95% confidence, and answers { $count } of { $of } ({ $percent }%; { $low } to { $high }%)
backtest-no-threshold = No threshold can be shown to keep errors under { $error }% with 95% confidence. That takes at least { $needed } right answers, and more for each wrong one. Replay more threads, or allow more error.
backtest-refit-better = A confidence fitted to these cases predicts them better than the one in use.
backtest-applied = The collection is now calibrated with this result.
backtest-apply-flag = Run this again with --apply to calibrate the collection with it. That calls no model.
backtest-operator-only = Another server uses the same documents, so only whoever runs this bot can apply this, with `footnote backtest --guild { $guild } --apply`.
backtest-overruled = A threshold that is set in the config or with `/admin set threshold` beats this one.
backtest-report-only = This is a report only, and changes nothing: invented requests do not predict the error rate on real ones reliably better than the shipped calibration. Calibrate with `footnote backtest` once you have solved threads.
backtest-unfinished = Not finished, and not counted: { $count }. Run it again to go on with them.
backtest-ended = The backtest has ended. Use `/admin backtest` in the server to see its report.
backtest-given-up = Left out, as the language model failed on them three times: { $count }.
backtest-over-budget = It stopped, as today's budget has too few calls left.
backtest-llm-failed = It stopped, as the language model keeps failing. The log has the cause.
backtest-worst = Among the worst replies
refused-backtest-no-llm = This needs a language model to judge the replies. Whoever runs this bot can set one in `llm.url` and `llm.model`.
refused-backtest-no-threads = There are no solved threads to replay. They come from a `github` source once it is indexed, or from a forum named with `/admin set threads`, for which the command line needs `--guild`. With no history, try `footnote calibrate --from-docs`.
refused-backtest-no-sections = The documents have no section that is long enough to invent a request from.
refused-backtest-running = This backtest is already running.
