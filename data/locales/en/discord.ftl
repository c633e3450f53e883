# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Ask a question and get an answer from the documentation, with sources
command-verify = Check a claim against the documentation
command-search = List the sections of the documentation that best match a search
command-admin = Manage the bot
command-admin-reload = Read the documents again and report what changed
command-admin-status = Show the state of the index, the models and the queue
menu-verify = Verify against the docs
option-question = What you want to know
option-claim = The statement to check
option-query = The words to search for
option-private = Show the reply only to you

## Answers, verdicts and search results

echo-asked = { $name } asked
echo-searched = { $name } searched for
echo-claimed = { $name } asked to check this claim
echo-message = From a message by { $name }
label-measured = { $level } ({ $percent }%)
label-no-verdict = No verdict
heading-sources = Sources
heading-evidence = Evidence
heading-related = Related passage
heading-contact = More help
heading-disclaimer = Please note
answer-shortened = *Shortened to fit. The sources have the rest.*
statement-supported = Appears supported
statement-contradicted = Appears contradicted
statement-not-covered = Not covered
search-footer = Search results: the nearest sections, which may not hold an answer
search-nothing = No section matches this search.
list-more = … and { $count } more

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
fault = Something went wrong on my side, so please try again later (reference `{ $reference }`).
fault-timeout = That took me too long, so please try again later (reference `{ $reference }`).
fault-empty-index = I have no documents yet, so an admin needs to run `/admin reload` (reference `{ $reference }`).
fault-reload = The reload failed and I still answer from the documents as they were; the log has the cause (reference `{ $reference }`).

## /admin

heading-problems = Problems
heading-models = Models
heading-deciding = Confidence
reload-title = Reload finished
reload-summary =
    Pages: { $added } added, { $changed } changed, { $removed } removed, { $skipped } skipped, { $unchanged } unchanged.
    Passages: { $passages } in the index, { $embedded } newly embedded.
reload-rebuilt = The index was rebuilt: { $reason }
reload-added = Added
reload-changed = Changed
reload-removed = Removed
reload-skipped = Skipped
status-title = Status
status-index =
    Pages: { $pages }
    Passages: { $passages }
    Indexed: { $indexed }
    Questions waiting: { $waiting }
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
