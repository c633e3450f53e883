# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

fallback = Ich habe in der Dokumentation keine klare Antwort auf diese Frage gefunden. Kannst du mehr Details nennen? Du kannst auch direkt in [der Dokumentation]({ $link }) suchen.
fallback-without-link = Ich habe in der Dokumentation keine klare Antwort auf diese Frage gefunden. Kannst du mehr Details nennen?
contact = Wenn du noch Hilfe brauchst, frag einen Moderator oder jemanden aus dem Team.
disclaimer = {""}

level-high = Hohe Sicherheit
level-medium = Mittlere Sicherheit
level-low = Geringe Sicherheit
level-none = Keine Antwort
warning-low = Diese Antwort kann falsch oder unvollständig sein. Prüfe die Quellen, bevor du dich darauf verlässt.
notice-llm-failed = Das Sprachmodell konnte keine Antwort schreiben, daher ist diese aus der Dokumentation zitiert.
notice-llm-down = Das Sprachmodell reagiert nicht, daher konnte ich nur nach Text zum Zitieren suchen. Die Antwort kann trotzdem in der Dokumentation stehen.
notice-trimmed = Ein Teil dieser Antwort wurde entfernt, weil die Dokumentation ihn nicht belegt.
notice-llm-unfounded = Die Antwort des Sprachmodells war nicht durch die Dokumentation belegt, daher ist diese daraus zitiert.

reason-no-passages = Nichts in der Dokumentation passt dazu.
reason-refusal = Das Sprachmodell hat in den ähnlichsten Abschnitten keine Antwort gefunden.
reason-uncited = Die Antwort nennt keinen Abschnitt als Quelle.
reason-similarity-high = Ein Abschnitt ist der Frage sehr ähnlich ({ $score }).
reason-similarity-medium = Die passendsten Abschnitte sind der Frage recht ähnlich (im Schnitt { $score }).
reason-similarity-low = Die passendsten Abschnitte ähneln der Frage nur entfernt (im Schnitt { $score }).
reason-similarity-below-threshold = Die Ähnlichkeit des passendsten Abschnitts liegt mit { $score } unter dem Schwellenwert von { $threshold }.
reason-trimmed = Eine Aussage hat den Abgleich mit der Dokumentation nicht bestanden.
reason-cut-off = Dem Sprachmodell ist der Platz ausgegangen, daher fehlt das Ende der Antwort.
reason-close-match = Ein Abschnitt passt sehr gut zur Frage.
reason-fair-match = Die zitierten Abschnitte passen recht gut zur Frage.
reason-unclear-match = Die ähnlichsten Abschnitte gehören zum Thema, beantworten die Frage aber vielleicht nicht.
reason-loose-match = Kein Abschnitt passt gut zur Frage.
reason-direct-answer = Der Text scheint die Antwort direkt zu nennen.
reason-no-direct-answer = Der Text scheint die Antwort nicht direkt zu nennen.
reason-words-covered = Der Text enthält die Schlüsselwörter der Frage.
reason-words-missing = Im Text fehlen Schlüsselwörter der Frage.
reason-stands-out = Der beste Treffer hebt sich von den übrigen ab.
reason-many-match = Mehrere Abschnitte passen etwa gleich gut, und keiner sticht heraus.
reason-unknown-words = Die Dokumentation erwähnt { $words } nirgends.
reason-named-article = Das ist die Bestimmung, die in der Frage genannt wird.
reason-statements-supported = Die zitierten Abschnitte belegen die Aussagen der Antwort.
reason-statements-doubtful = Nicht jede Aussage ließ sich in den zitierten Abschnitten bestätigen.
reason-unfounded = Die Antwort des Sprachmodells hat den Abgleich mit der Dokumentation nicht bestanden.
reason-clarification = Die Antwort hängt von etwas ab, das nicht in der Frage steht.
reason-locally-checked = Das Sprachmodell konnte seine Antwort nicht prüfen, daher gab es nur eine schwächere Prüfung.
reason-answers-fully = Die zitierten Abschnitte behandeln genau diese Frage.
reason-answers-partly = Die zitierten Abschnitte beantworten die Frage vielleicht nur teilweise.
reason-statements-inferred = Einige Aussagen sind aus den zitierten Abschnitten abgeleitet und stehen dort nicht ausdrücklich.
reason-bad-record = Antworten zu diesem Thema waren oft falsch.

verdict-supported = Die Dokumentation scheint das zu bestätigen.
verdict-contradicted = Die Dokumentation scheint dem zu widersprechen.
verdict-not-covered = Die Dokumentation scheint das nicht zu behandeln.
verdict-partly-covered = Die Dokumentation scheint das nur teilweise zu behandeln.
verdict-withheld = Die Belege sind zu unklar für ein Urteil.
not-covered = Das heißt nicht, dass es falsch ist. Du kannst selbst in [der Dokumentation]({ $link }) suchen.
not-covered-without-link = Das heißt nicht, dass es falsch ist.
warning-low-verdict = Dieses Urteil kann falsch sein. Lies die Belege, bevor du dich darauf verlässt.
notice-disputed = Die Dokumentation scheint sich hier zu widersprechen, daher werden beide Stellen gezeigt.

reason-says-so = Der zitierte Text sagt dasselbe.
reason-says-otherwise = Der zitierte Text sagt etwas anderes.
reason-leans = Der zitierte Text deutet darauf hin, sagt es aber vielleicht nicht ausdrücklich.
reason-number-differs = In der Behauptung steht { $claimed }, in der Dokumentation { $documented }.
reason-literal-absent = Die ähnlichsten Abschnitte erwähnen „{ $literal }“ nirgends.
reason-says-neither = Keiner der gefundenen Abschnitte sagt das oder das Gegenteil.
reason-unclear = Der ähnlichste Text gehört zum Thema, klärt es aber nicht.
reason-judged = Das hat das Sprachmodell entschieden, mit einem Zitat, das in der Dokumentation gefunden wurde.
reason-unchecked = Nicht geprüft: Nur die ersten { $limit } Aussagen werden geprüft.
reason-similar = Die Ähnlichkeit mit der Dokumentation beträgt { $score }, der Schwellenwert { $threshold }.

notice-threads-only = Diese Antwort stammt aus gelösten Threads anderer Mitglieder, nicht aus der Dokumentation.
reason-threads-only = Nur gelöste Threads stützen diese Antwort, und sie können falsch oder veraltet sein.
dateline-thread = gelöster Thread, { $month }
dateline-release-notes = Versionshinweise, { $month }
dateline-staff-answer = Antwort des Teams, { $month }
dateline-month = { $month ->
    [1] Januar
    [2] Februar
    [3] März
    [4] April
    [5] Mai
    [6] Juni
    [7] Juli
    [8] August
    [9] September
    [10] Oktober
    [11] November
   *[12] Dezember
  } { $year }
