# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Stell eine Frage und erhalte eine Antwort aus der Dokumentation, mit Quellen
command-verify = Prüfe eine Behauptung anhand der Dokumentation
command-search = Zeige die Abschnitte der Dokumentation, die am besten zu einer Suche passen
command-help = Erfahre, was die Befehle tun und was die Einstufungen bedeuten
command-forget = Lösche deine gespeicherten Fragen und Bewertungen, auf allen Servern
menu-ask = Die Doku fragen
menu-verify = Anhand der Doku prüfen
option-question = Was du wissen möchtest
option-attachment = Ein Log, eine Konfigurationsdatei oder ein Screenshot
option-claim = Die Aussage, die geprüft werden soll
option-query = Die Wörter, nach denen du suchst
option-private = Die Antwort nur dir anzeigen

## Answers, verdicts and search results

echo-asked = { $name } hat gefragt
echo-followed-up = { $name } hat nachgefragt
echo-searched = { $name } suchte nach
echo-claimed = { $name } möchte diese Behauptung prüfen lassen
echo-message = Aus einer Nachricht von { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Kein Urteil
heading-sources = Quellen
heading-near = Diese Abschnitte könnten helfen
heading-evidence = Belege
heading-related = Verwandte Textstelle
heading-contact = Weitere Hilfe
heading-disclaimer = Hinweis
notice-budget-spent = Das heutige Kontingent für das Sprachmodell ist aufgebraucht, daher ist diese Antwort aus der Dokumentation zitiert.
answer-shortened = *Aus Platzgründen gekürzt. Der Rest steht in den Quellen.*
statement-supported = Scheint belegt
statement-contradicted = Scheint widerlegt
statement-not-covered = Nicht behandelt
search-footer = Suchergebnisse: die ähnlichsten Abschnitte, die nicht unbedingt eine Antwort enthalten
search-nothing = Kein Abschnitt passt zu dieser Suche.
list-more = … und { $count } mehr

## Conversation

talk-greeting = Hallo! Stell mir eine Frage, gern mit der zugehörigen Fehlermeldung, und ich suche die Antwort in der Dokumentation.
talk-thanks = Gern geschehen!
talk-capabilities = Ich beantworte Fragen anhand der Dokumentation dieser Community, nenne meine Quellen und sage, wenn ich unsicher bin. Beschreibe dein Problem und füge Logs oder Konfiguration hinzu, falls vorhanden.
talk-failure = Das tut mir leid. Schreib mir, was du versucht hast und was passiert ist, gern mit Fehlermeldung.
talk-acknowledgement = Frag jederzeit wieder.
notice-another-attempt = Schade, dass das nicht geklappt hat. Hier ist ein neuer Versuch, ohne das, was du schon probiert hast.
notice-ask-a-human = Wenn das nicht hilft, klicke auf „Einen Menschen fragen“.
notice-screenshot = Ich kann hier keine Screenshots lesen. Bitte füge den Text ein oder hänge ihn als Datei an.
notice-attachment-unread = Ich konnte { $name } nicht lesen. Ich lese bis zu { $count } Anhänge: Textdateien bis { $megabytes } MB, etwa Logs und Konfigurationsdateien.
mentioned-role = Du hast meine Rolle erwähnt, daher zeigt mir Discord deine Nachricht nicht. Bitte erwähne mich, { $bot }, oder nutze `/ask`.
question-deleted = Diese Frage wurde gelöscht.
solved = Schön, dass es geholfen hat! Ich habe diesen Beitrag als gelöst markiert.
solved-untagged = Schön, dass es geholfen hat! Danke für die Rückmeldung.
solved-no-permission = Schön, dass es geholfen hat! Ich konnte das Tag nicht setzen, bitte setze es selbst. Ein Admin sieht den Grund mit `/admin setup`.
refused-not-your-post = Nur wer diesen Beitrag erstellt hat oder zum Team gehört, kann ihn als gelöst markieren.
chat-opening = Stell eine Frage zur Dokumentation. Strg-D beendet das Gespräch.

## When there is no result

refused-empty = Hier ist kein Text. Schreib eine Frage oder eine Behauptung und versuch es noch einmal.
refused-too-long = Das sind { $chars } Zeichen, erlaubt sind { $limit }. Bitte kürze den Text.
refused-too-fast = Du fragst zu schnell. Bitte warte { $seconds ->
        [one] 1 Sekunde
       *[other] { $seconds } Sekunden
    } und versuch es noch einmal.
refused-busy = Ich bin gerade mit anderen Fragen beschäftigt. Bitte versuch es gleich noch einmal.
refused-dm = Dieser Befehl funktioniert nur auf einem Server, nicht in Direktnachrichten.
refused-not-admin = Nur Admins können diesen Befehl nutzen: Er erfordert die Berechtigung „Server verwalten“.
refused-stopping = Ich wurde beendet, bevor ich fertig war. Bitte versuch es noch einmal, wenn ich wieder da bin.
refused-unknown-command = In dieser Form kenne ich den Befehl nicht. Starte Discord neu, um die Befehlsliste zu aktualisieren.
refused-guild-too-fast = Von diesem Server kommen mehr Fragen, als ich schaffe. Bitte versuch es in { $seconds ->
        [one] 1 Sekunde
       *[other] { $seconds } Sekunden
    } noch einmal.
refused-not-served = Ich bin leider nicht dafür eingerichtet, hier zu antworten. Wer diesen Bot betreibt, kann diesen Server oder Kanal hinzufügen.
refused-paused = Ein Admin hat mich auf diesem Server pausiert. Bitte versuch es später noch einmal.
refused-channel = In diesem Kanal antworte ich nicht. Bitte frag in { $channels }.
refused-role = Auf diesem Server antworte ich nur Mitgliedern mit bestimmten Rollen. Ein Admin kann dir sagen, welche das sind.
refused-bot-message = Diese Nachricht stammt von einem Bot. Wähle eine, die ein Mensch geschrieben hat.
refused-gone = Diese Frage habe ich nicht mehr. Du kannst sie gern noch einmal stellen.
refused-not-staff = Das kann nur das Team.
refused-no-reviewers = Dieser Server hat keinen Prüfkanal. Bitte frag direkt einen Moderator.
refused-settled = Das Team hat über diese Antwort bereits entschieden.
fault = Bei mir ist etwas schiefgelaufen. Bitte versuch es später noch einmal (Referenz `{ $reference }`).
fault-timeout = Das hat zu lange gedauert. Bitte versuch es später noch einmal (Referenz `{ $reference }`).
fault-server = Der Suchdienst, den ich brauche, reagiert nicht. Bitte versuch es später noch einmal (Referenz `{ $reference }`).
fault-ledger = Mit meinen gespeicherten Daten ist etwas schiefgelaufen. Bitte versuch es später noch einmal (Referenz `{ $reference }`).
fault-permission = Mir fehlt eine Berechtigung, um in dem Kanal zu antworten. Nutze dort `/ask` oder sag einem Admin Bescheid (Referenz `{ $reference }`).
fault-empty-index = Ich habe noch keine Dokumente, daher muss ein Admin `/admin reload` ausführen (Referenz `{ $reference }`).

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Hilfreich
button-not-helpful = Nicht hilfreich
button-why = Warum diese Einstufung?
button-human = Einen Menschen fragen
button-search = Doku durchsuchen
button-follow-up = Nachfragen
button-solved = Das war die Lösung
form-follow-up = Deine nächste Frage
voted-helpful = Danke! Deine Bewertung ist jetzt **hilfreich**.
voted-not-helpful = Danke für die Rückmeldung. Deine Bewertung ist jetzt **nicht hilfreich**.
human-sent = Ich habe das ans Team weitergegeben. Die Entscheidung erscheint hier.
human-sent-privately = Ich habe deine Frage ohne deinen Namen ans Team weitergegeben. Die Entscheidung schicke ich dir als Direktnachricht; falls du keine zulässt, klicke später noch einmal auf **Einen Menschen fragen**.
human-waiting = Das Team hat diese Frage schon, ist aber noch nicht dazu gekommen.

## Reviews

outcome-confirmed = Das Team hat diese Antwort geprüft und bestätigt.
outcome-corrected = Das Team hat meine Antwort durch eine eigene ersetzt.
outcome-retracted = Das Team hat diese Antwort zurückgezogen. Bitte verlass dich nicht darauf.
outcome-dismissed = Das Team hat sich das angesehen und abgeschlossen, ohne die Antwort zu bestätigen oder zu ändern.
label-confirmed = ✔ Vom Team bestätigt
label-corrected = ✔ Vom Team korrigiert
label-retracted = Vom Team zurückgezogen
label-dismissed = Vom Team geschlossen

## Staff answers

label-staff = ✔ Antwort des Teams
label-staff-similar = Antwort des Teams auf eine ähnliche Frage
source-staff = Antwort des Teams auf „{ $question }“
staff-were-asked = Auf die Frage „{ $question }“ antwortete das Team:
reason-staff-same = Das Team hat die Antwort auf genau diese Frage bestätigt oder geschrieben.
reason-staff-similar = Die Dokumentation gab keine klare Antwort, aber das Team hat eine ähnliche Frage beantwortet. Prüfe, ob das zu deiner passt.

## /help and /forget

help-title = Antworten aus der Dokumentation
help-commands =
    Ich antworte anhand der Dokumente dieser Community, nenne meine Quellen und sage, wenn ich unsicher bin.

    `/ask` beantwortet eine Frage. Du kannst mich auch erwähnen oder bei einer Nachricht **Apps › Die Doku fragen** wählen.
    `/verify` prüft eine Behauptung, ebenso **Apps › Anhand der Doku prüfen**.
    `/search` zeigt die ähnlichsten Abschnitte.
    `/forget` löscht deine Fragen und Bewertungen.

    Mit `private: True` siehst nur du die Antwort. Über die Buttons unter einer Antwort kannst du sie bewerten, nachfragen, den Grund für ihre Einstufung sehen oder einen Menschen fragen.
heading-labels = Was die Einstufungen bedeuten
help-high = sehr wahrscheinlich richtig.
help-medium = wahrscheinlich richtig.
help-low = kann falsch sein, prüfe also die Quellen.
help-none = ich habe nichts Eindeutiges gefunden und rate nicht.
help-staff = das Team hier hat sie bestätigt oder geschrieben.
heading-your-data = Deine Daten
help-privacy = Fragen werden { $days ->
        [one] 1 Tag
       *[other] { $days } Tage
    } lang verschlüsselt gespeichert. Das Team sieht öffentliche Fragen, eine private nur, wenn du sie ihm schickst.
help-notice = {""}[Datenschutzhinweis]({ $link })
forgotten = Deine Daten sind gelöscht (Fragen: { $questions }, Bewertungen: { $votes }). Nachrichten, die schon in einem Kanal stehen, bleiben dort, bis ein Moderator sie löscht.
