# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Still et spørsmål og få svar fra dokumentasjonen, med kilder
command-verify = Sjekk en påstand mot dokumentasjonen
command-search = Vis delene av dokumentasjonen som passer best til et søk
command-admin = Administrer boten
command-admin-reload = Les dokumentene på nytt og vis hva som er endret
command-admin-status = Vis tilstanden til indeksen, modellene og køen
menu-verify = Sjekk mot dokumentasjonen
option-question = Det du lurer på
option-claim = Påstanden som skal sjekkes
option-query = Ordene du vil søke etter
option-private = Vis svaret bare til deg

## Answers, verdicts and search results

echo-asked = { $name } spurte
echo-searched = { $name } søkte etter
echo-claimed = { $name } ba om en sjekk av denne påstanden
echo-message = Fra en melding av { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Ingen konklusjon
heading-sources = Kilder
heading-evidence = Grunnlag
heading-related = Beslektet avsnitt
heading-contact = Mer hjelp
heading-disclaimer = Merk
answer-shortened = *Svaret er forkortet. Resten står i kildene.*
statement-supported = Ser ut til å stemme
statement-contradicted = Ser ut til å bli motsagt
statement-not-covered = Ikke omtalt
search-footer = Søkeresultater: de nærmeste delene, som ikke nødvendigvis har svaret
search-nothing = Ingenting passer til dette søket.
list-more = … og { $count } til

## When there is no result

refused-empty = Her er det ingen tekst. Skriv et spørsmål eller en påstand og prøv igjen.
refused-too-long = Teksten har { $chars } tegn, og grensen er { $limit }. Gjør den kortere.
refused-too-fast = Du spør for raskt. Vent { $seconds ->
        [one] 1 sekund
       *[other] { $seconds } sekunder
    } og prøv igjen.
refused-busy = Jeg er opptatt med andre spørsmål akkurat nå. Prøv igjen om litt.
refused-dm = Denne kommandoen virker bare på en server, ikke i direktemeldinger.
refused-not-admin = Bare administratorer kan bruke denne kommandoen: den krever tillatelsen Administrer server.
refused-reloading = Dokumentene leses allerede inn på nytt. Vent til det er ferdig.
refused-stopping = Jeg ble slått av før jeg var ferdig. Prøv igjen når jeg er tilbake.
refused-unknown-command = Jeg kjenner ikke kommandoen i denne formen. Start Discord på nytt for å oppdatere kommandolisten.
fault = Noe gikk galt hos meg, så prøv igjen senere (referanse `{ $reference }`).
fault-timeout = Dette tok for lang tid, så prøv igjen senere (referanse `{ $reference }`).
fault-empty-index = Jeg har ingen dokumenter ennå, så en administrator må kjøre `/admin reload` (referanse `{ $reference }`).
fault-reload = Innlesingen mislyktes, og jeg svarer fortsatt ut fra dokumentene slik de var; årsaken står i loggen (referanse `{ $reference }`).

## /admin

heading-problems = Problemer
heading-models = Modeller
heading-deciding = Sikkerhet
reload-title = Innlesingen er ferdig
reload-summary =
    Sider: { $added } lagt til, { $changed } endret, { $removed } fjernet, { $skipped } hoppet over, { $unchanged } uendret.
    Avsnitt: { $passages } i indeksen, { $embedded } vektorisert nå.
reload-rebuilt = Indeksen ble bygd på nytt: { $reason }
reload-added = Lagt til
reload-changed = Endret
reload-removed = Fjernet
reload-skipped = Hoppet over
status-title = Status
status-index =
    Sider: { $pages }
    Avsnitt: { $passages }
    Indeksert: { $indexed }
    Spørsmål i kø: { $waiting }
status-models =
    Vektormodell: { $embedder }
    Rangeringsmodell: { $reranker }
    LLM: { $llm }
status-deciding =
    Metode: { $policy }
    Terskel: { $threshold }
    Kalibrering: { $calibration }
status-none = ingen
status-never = aldri
