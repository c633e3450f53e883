# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Still et spørsmål og få svar fra dokumentasjonen, med kilder
command-verify = Sjekk en påstand mot dokumentasjonen
command-search = Vis delene av dokumentasjonen som passer best til et søk
command-admin = Administrer boten
command-admin-reload = Les dokumentene på nytt og vis hva som er endret
command-admin-status = Vis tilstanden til indeksen, modellene og køen
command-help = Forklar kommandoene og hva merkene betyr
command-forget = Slett spørsmålene og stemmene dine, på alle servere
command-admin-stats = Vis hvor mye det er spurt, og hvordan svarene ble mottatt
command-admin-gaps = Vis spørsmålene som dokumentasjonen ikke besvarte
command-admin-calibrate = Forhåndsvis en sikkerhet som er tilpasset stemmer og vurderinger
command-admin-review = Vis svaret som har ventet lengst på vurdering
command-admin-pause = Slutt å svare på denne serveren
command-admin-resume = Begynn å svare igjen
command-admin-set = Endre en innstilling for denne serveren
command-admin-answers = Administrer svarene fra teamet
command-answers-list = Vis svarene som teamet har bekreftet eller skrevet
command-answers-remove = Fjern et svar fra teamet
command-admin-setup = Velg vurderingskanal, teamrolle og forumer, og sjekk tillatelsene mine
command-answer = Legg til eller rediger et svar fra teamet (bare for teamet)
command-answer-add = Skriv et svar fra teamet på et spørsmål
command-answer-edit = Endre et svar fra teamet eller spørsmålet det hører til
command-set-solved = Velg taggen som «Dette løste det» setter i et forum
command-set-threshold = Angi hvor sikker boten må være for å svare
command-set-review = Velg kanalen der teamet vurderer svar
command-set-staff = Velg rollen som vurderer svar og får varsel om dem
command-set-forum = Velg om nye innlegg i et forum skal besvares
command-set-channel = Begrens hvor medlemmer kan spørre. Er listen tom, kan de spørre overalt
command-set-role = Begrens hvem som kan spørre. Er listen tom, kan alle
menu-ask = Spør dokumentasjonen
menu-review = Vurder dette svaret
menu-verify = Sjekk mot dokumentasjonen
option-question = Det du lurer på
option-attachment = En logg, en konfigurasjonsfil eller et skjermbilde
option-solved-tag = Navnet på en av taggene i forumet. Utelat for ikke å sette noen
option-claim = Påstanden som skal sjekkes
option-query = Ordene du vil søke etter
option-private = Vis svaret bare til deg
option-days = Hvor mange dager tilbake (30 hvis utelatt)
option-undo = Gå tilbake til forrige kalibrering
option-threshold = Fra 0 til 1. Utelat for å bruke den driftsansvarlige har valgt
option-review-channel = En kanal bare teamet kan lese. Utelat for å slå av vurderinger
option-staff-role = Utelat for at bare administratorer skal vurdere, uten varsel
option-forum = Forumet
option-answer-posts = Om nye innlegg skal besvares
option-channel = Kanalen, med trådene i den
option-role = Rollen
option-listed = True legger til i listen, og False fjerner
option-staff-answer = Skriv en del av spørsmålet og velg fra listen

## Answers, verdicts and search results

echo-asked = { $name } spurte
echo-followed-up = { $name } fulgte opp
echo-searched = { $name } søkte etter
echo-claimed = { $name } ba om en sjekk av denne påstanden
echo-message = Fra en melding av { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Ingen konklusjon
heading-sources = Kilder
heading-near = Disse avsnittene kan hjelpe
heading-evidence = Grunnlag
heading-related = Beslektet avsnitt
heading-contact = Mer hjelp
heading-disclaimer = Merk
notice-budget-spent = Dagens kvote for språkmodellen er brukt opp, så dette svaret er sitert fra dokumentasjonen.
answer-shortened = *Svaret er forkortet. Resten står i kildene.*
statement-supported = Ser ut til å stemme
statement-contradicted = Ser ut til å bli motsagt
statement-not-covered = Ikke omtalt
search-footer = Søkeresultater: de nærmeste delene, som ikke nødvendigvis har svaret
search-nothing = Ingenting passer til dette søket.
list-more = … og { $count } til

## Conversation

talk-greeting = Hei! Still meg et spørsmål, gjerne med feilmeldingen som hører til, så leter jeg etter svaret i dokumentasjonen.
talk-thanks = Bare hyggelig!
talk-capabilities = Jeg svarer på spørsmål ut fra dokumentasjonen til dette fellesskapet, viser kildene og sier fra når jeg er usikker. Beskriv problemet, og legg gjerne ved logger eller konfigurasjon.
talk-failure = Det var leit. Fortell hva du prøvde og hva som skjedde, og ta med eventuelle feilmeldinger.
talk-acknowledgement = Spør igjen når du vil.
notice-another-attempt = Beklager at det ikke virket. Her er et nytt forsøk, uten det du allerede har prøvd.
notice-ask-a-human = Hvis dette ikke hjelper, kan du trykke «Spør et menneske».
notice-screenshot = Jeg kan ikke lese skjermbilder her. Lim inn teksten, eller legg den ved som fil.
notice-attachment-unread = Jeg kunne ikke lese { $name }. Jeg leser opptil { $count } vedlegg: tekstfiler på opptil { $megabytes } MB, som logger og konfigurasjon.
mentioned-role = Du nevnte rollen min, så Discord viser meg ikke meldingen din. Nevn meg, { $bot }, eller bruk `/ask`.
question-deleted = Dette spørsmålet er slettet.
solved = Så bra at det hjalp! Jeg har merket innlegget som løst.
solved-untagged = Så bra at det hjalp! Takk for at du sier fra.
solved-no-permission = Så bra at det hjalp! Jeg fikk ikke satt taggen, så sett den gjerne selv. En administrator kan se hvorfor med `/admin setup`.
refused-not-your-post = Bare den som opprettet innlegget, eller teamet, kan merke det som løst.
chat-opening = Still et spørsmål om dokumentasjonen. Ctrl-D avslutter samtalen.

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
refused-guild-too-fast = Denne serveren spør mer enn jeg rekker. Prøv igjen om { $seconds ->
        [one] 1 sekund
       *[other] { $seconds } sekunder
    }.
refused-not-served = Beklager, jeg er ikke satt opp til å svare her. Den som drifter boten, kan legge til denne serveren eller kanalen.
refused-paused = En administrator har satt meg på pause på denne serveren. Prøv igjen senere.
refused-channel = Jeg svarer ikke i denne kanalen. Spør i { $channels }.
refused-role = På denne serveren svarer jeg bare medlemmer med bestemte roller. En administrator kan si hvilke.
refused-bot-message = Den meldingen er fra en bot. Velg en som et menneske har skrevet.
refused-gone = Jeg har ikke det spørsmålet lenger. Still det gjerne på nytt.
refused-not-staff = Bare teamet kan gjøre dette.
refused-no-reviewers = Denne serveren har ingen vurderingskanal, så spør en moderator direkte.
refused-no-answer = Det finnes ingen svartekst. Bruk **Rett** og skriv et svar.
refused-settled = Teamet har allerede vurdert dette svaret.
refused-not-an-answer = Det er ikke et av svarene mine.
refused-no-such-answer = Det finnes ikke noe slikt svar fra teamet her. Velg et av forslagene.
refused-no-question = Et svar fra teamet må ha spørsmålet det svarer på.
refused-no-such-tag = Det forumet har ingen slik tagg. Taggene der er: { $tags }
refused-threshold = Terskelen må være fra 0 til 1, for eksempel 0,7.
refused-everyone = Teamrollen kan ikke være den som alle har.
refused-cannot-post = Jeg kan ikke skrive i den kanalen. Gi meg tillatelse til å se kanalen, sende meldinger og bygge inn lenker der, og prøv igjen.
refused-no-intent = Jeg kan ikke lese foruminnlegg. Den som drifter boten, må slå på Message Content-tilgangen og sette `discord.message_content = true`.
refused-calibrating = En kalibrering pågår allerede. Vent til den er ferdig.
refused-shared-collection = En annen server bruker de samme dokumentene og ville også blitt påvirket. Den som drifter boten, kan bruke `footnote calibrate --from-feedback`.
refused-nothing-to-undo = Det finnes ingen kalibrering fra tilbakemeldinger å angre.
fault = Noe gikk galt hos meg, så prøv igjen senere (referanse `{ $reference }`).
fault-timeout = Dette tok for lang tid, så prøv igjen senere (referanse `{ $reference }`).
fault-server = Søketjenesten jeg bruker, svarer ikke, så prøv igjen senere (referanse `{ $reference }`).
fault-ledger = Noe gikk galt med lagringen min, så prøv igjen senere (referanse `{ $reference }`).
fault-permission = Jeg mangler en tillatelse til å svare i den kanalen, så bruk `/ask` der eller si fra til en administrator (referanse `{ $reference }`).
fault-empty-index = Jeg har ingen dokumenter ennå, så en administrator må kjøre `/admin reload` (referanse `{ $reference }`).
fault-reload = Innlesingen mislyktes, og jeg svarer fortsatt ut fra dokumentene slik de var; årsaken står i loggen (referanse `{ $reference }`).

alert-source-failed = ⚠️ Kilden { $name } kunne ikke oppdateres, så svarene bygger på det som sist ble lest fra den. Årsaken står i `/admin status`.
alert-source-recovered = ✅ Kilden { $name } er oppdatert igjen.
alert-llm-failed = ⚠️ Språkmodellen svarer ikke, så inntil videre blir svarene sitert fra dokumentasjonen.
alert-llm-recovered = ✅ Språkmodellen svarer igjen.
alert-embeddings-failed = ⚠️ Embedding-serveren svarer ikke, så spørsmål kan ikke besvares inntil videre.
alert-embeddings-recovered = ✅ Embedding-serveren svarer igjen.
alert-storage-failed = ⚠️ Jeg kan ikke lagre noe akkurat nå, så svarene har ingen knapper. Årsaken står i `/admin status`.
alert-storage-recovered = ✅ Jeg lagrer igjen.
alert-rerank-failed = ⚠️ Rangeringsserveren svarer ikke, så svar kan ikke siteres inntil videre.
alert-rerank-recovered = ✅ Rangeringsserveren svarer igjen.

## /admin

heading-problems = Problemer
heading-models = Modeller
heading-deciding = Sikkerhet
reload-title = Innlesingen er ferdig
reload-summary =
    Sider: { $added } lagt til, { $changed } endret, { $removed } fjernet, { $skipped } hoppet over, { $unchanged } uendret.
    Avsnitt: { $passages } i indeksen, { $embedded } vektorisert nå.
reload-rebuilt = Indeksen ble bygd på nytt: { $reason }
reload-warnings = Advarsler
reload-added = Lagt til
reload-changed = Endret
reload-removed = Fjernet
reload-skipped = Hoppet over
status-title = Status
status-index =
    Samling: { $collection }
    Sider: { $pages }
    Avsnitt: { $passages }
    Indeksert: { $indexed }
    Spørsmål i kø: { $waiting }
    Vurderinger som venter: { $reviews }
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
status-budget = LLM-kall i dag: { $calls } av { $budget }
setup-title = Oppsett
setup-opening = Velg fra menyene nedenfor. Hvert valg gjelder med en gang.
setup-here = Denne kanalen
setup-review = 1. Vurderingskanal
setup-staff = 2. Teamrolle
setup-forums = 3. Forumer
setup-review-hint = Velg en kanal bare teamet kan lese. Tvilsomme svar havner der.
setup-staff-hint = Velg rollen som vurderer svar. Uten en slik rolle er det bare administratorer som gjør det.
setup-forums-hint = Velg eventuelle forumer der jeg skal svare på nye innlegg.
setup-ready = ✅ { $place }
setup-missing = ⚠️ { $place }: gi meg { $permissions } der.
setup-unpingable = ⚠️ { $place }: jeg kan ikke varsle rollen. Gjør det mulig å nevne den, eller gi meg tillatelse til å nevne alle i vurderingskanalen.
setup-gone = ⚠️ { $place } er slettet, så velg på nytt.
settings-title = Innstillinger
settings-list =
    Tilstand: { $state }
    Terskel: { $threshold }
    Vurderingskanal: { $review }
    Teamrolle: { $staff }
    Forumer: { $forums }
    Kanaler: { $channels }
    Roller: { $roles }
settings-answering = svarer
settings-paused = på pause
settings-all = alle

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Nyttig
button-not-helpful = Ikke nyttig
button-why = Hvorfor dette merket?
button-human = Spør et menneske
button-search = Søk i dokumentasjonen
button-follow-up = Følg opp
button-solved = Dette løste det
button-confirm = Bekreft
button-correct = Rett
button-retract = Trekk tilbake
button-dismiss = Avvis
button-next = Vurder neste
button-apply = Ta i bruk
form-follow-up = Neste spørsmål
form-question = Ta vare på det som svar på dette spørsmålet
form-question-hint = Skriv det for alle, uten noe personlig. La det stå tomt for ikke å lagre noe.
form-staff-answer = Svar fra teamet
form-staff-question = Spørsmålet, skrevet for alle
form-answer = Det riktige svaret
voted-helpful = Takk! Stemmen din er nå **nyttig**.
voted-not-helpful = Takk for at du sier fra. Stemmen din er nå **ikke nyttig**.
human-sent = Jeg har sendt dette til teamet. Avgjørelsen deres kommer her.
human-sent-privately = Jeg har sendt spørsmålet til teamet, uten navnet ditt. Du får avgjørelsen som direktemelding; er de slått av, kan du trykke **Spør et menneske** igjen senere.
human-waiting = Teamet har allerede fått dette spørsmålet, men har ikke sett på det ennå.

## Reviews

cause-low = Lav sikkerhet
cause-voted-down = Stemt ned
cause-human = Noen ba om et menneske
cause-page-changed = En side bak dette svaret er endret
cause-chosen = Vurder dette svaret
heading-question = Spørsmål
heading-message = Melding
heading-changed = Endrede sider
review-greeting = Svar som bør ses over, kommer til denne kanalen sammen med spørsmålene. Pass på at bare teamet kan lese den.
review-private = Stilt privat, og sendt hit av den som spurte.
review-no-answer = *Det finnes ikke noe svar. Bruk **Rett** for å skrive et.*
review-none = Ingenting venter på vurdering.
review-unrecorded = Jeg har ikke lagret dette svaret, men du kan likevel rette det eller trekke det tilbake.
digest-title = { $count } svar til venter på vurdering
ruled-saved = Gjort.
ruled-kept = Gjort. Den som spør om dette heretter, får svaret fra teamet.
ruled-untold = Avgjørelsen er lagret, men jeg fikk ikke vist den til den som spurte: svaret kan være slettet, eller direktemeldinger slått av.
ruled-locked = Avgjørelsen er lagret, men tråden er låst, så svaret der er uendret. Jeg har sagt fra direkte til den som spurte.
card-confirmed = Bekreftet av { $name }. { $link }
card-corrected = Rettet av { $name }. { $link }
card-retracted = Trukket tilbake av { $name }. { $link }
card-dismissed = Avvist av { $name }. { $link }
card-closed = Denne vurderingen er avsluttet.
card-erased = Det som sto her, er slettet.
outcome-confirmed = Teamet har sjekket dette svaret og bekreftet det.
outcome-corrected = Teamet har skrevet et svar i stedet for mitt.
outcome-retracted = Teamet har trukket dette svaret tilbake. Ikke stol på det.
outcome-dismissed = Teamet har sett på dette og avsluttet saken, uten å bekrefte eller endre svaret.
label-confirmed = ✔ Bekreftet av teamet
label-corrected = ✔ Rettet av teamet
label-retracted = Trukket tilbake av teamet
label-dismissed = Avsluttet av teamet

## Staff answers

label-staff = ✔ Svar fra teamet
label-staff-similar = Svar fra teamet på et lignende spørsmål
source-staff = Svar fra teamet på «{ $question }»
staff-were-asked = På spørsmålet «{ $question }» svarte teamet:
reason-staff-same = Teamet har bekreftet eller skrevet svaret på akkurat dette spørsmålet.
reason-staff-similar = Dokumentasjonen ga ikke noe klart svar, men teamet har svart på et lignende spørsmål. Sjekk at det passer for ditt.
answers-title = Svar fra teamet
answers-none = Det finnes ingen ennå. Bekreft eller rett et svar for å legge det til.
answers-active = `{ $id }` { $question }
answers-suspended = `{ $id }` { $question } (stanset: en side er endret)
answers-removed = Svaret fra teamet er fjernet.

## Statistics, gaps and calibration. The chart can show only Latin-1 letters.

stats-title = Spørsmål { $days ->
        [one] i dag
       *[other] de siste { $days } dagene
    }
stats-none = Ingen har spurt om noe i denne perioden.
stats-summary =
    Spørsmål: { $questions }
    Personer: { $people }
    Fikk svar fra teamet: { $staff }
    Innlegg som ikke ble besvart: { $silent }
    Uten svar: { $fallback } %
    Svartid: { $median } s i median, { $slow } s ved 95-persentilen
stats-share = { $name }: { $count } ({ $share } %)
stats-share-judged = { $name }: { $count } ({ $share } %), nyttig i { $helpful } % av { $judged } vurderte
heading-levels = Svar fra dokumentasjonen
heading-thresholds = Svar som hver terskel ville ha vist (nå { $threshold })
chart-title = Svar per dag (UTC)
gaps-title = Ubesvart { $days ->
        [one] i dag
       *[other] de siste { $days } dagene
    }
gaps-counts = { $people ->
        [one] 1 person
       *[other] { $people } personer
    }, { $times ->
        [one] 1 gang
       *[other] { $times } ganger
    }
gaps-footer = Temaer i alt: { $count }. Filen har alle formuleringene.
gaps-none = Ingen åpne spørsmål ble stående ubesvart i denne perioden.
calibrate-title = Kalibrering fra tilbakemeldinger
calibrate-figures =
    Svar med tilbakemelding: { $answers }, hvorav teamet vurderte { $ruled }. Bedømt som riktige: { $right } %.
    Gjennomsnittlig sikkerhet: { $before } % uten tilbakemeldingene, { $after } % med dem.
    Feil (Brier-skår, kryssvalidert): { $error_before } uten, { $error_after } med.
calibrate-similarity = Likhetsmetoden har ingenting å tilpasse. Det må stå `policy = "calibrated"` for å lære av tilbakemeldinger.
calibrate-too-little = Det er for få tilbakemeldinger ennå. Det trengs 20 vurderinger fra teamet eller 25 stemmer fra flere personer; svar med tilbakemelding så langt: { $answers }.
calibrate-no-better = Den nye tilpasningen er ikke bedre, så ingenting endres.
calibrate-already = Denne tilpasningen er allerede i bruk.
calibrate-better = Den nye tilpasningen er bedre. Dette er en forhåndsvisning, og ingenting er endret ennå.
calibrate-stale = Det har kommet flere tilbakemeldinger siden forhåndsvisningen, så her er en ny.
calibrate-applied = Den nye tilpasningen er nå i bruk.
calibrate-undone = Kalibreringen er tilbake slik den var før siste endring.
calibrate-undo-here = Bruk `/admin calibrate undo:True` for å gå tilbake.
calibrate-how-to-apply = Kjør dette igjen med --apply for å ta den i bruk.
calibrate-how-to-undo = Kjør `footnote calibrate --undo` for å gå tilbake.

## /help and /forget

help-title = Svar fra dokumentasjonen
help-commands =
    Jeg svarer ut fra dokumentene til dette fellesskapet, viser kildene og sier fra når jeg er usikker.

    `/ask` svarer på et spørsmål. Du kan også nevne meg, eller velge **Apper › Spør dokumentasjonen** på en melding.
    `/verify` sjekker en påstand, og det gjør også **Apper › Sjekk mot dokumentasjonen**.
    `/search` viser de nærmeste delene.
    `/forget` sletter spørsmålene og stemmene dine.

    Legg til `private: True` for å ha svaret for deg selv. Med knappene under et svar kan du stemme, følge opp, se hvorfor det fikk merket sitt, eller spørre et menneske.
heading-labels = Hva merkene betyr
help-high = svært sannsynlig riktig.
help-medium = sannsynligvis riktig.
help-low = kan være feil, så sjekk kildene.
help-none = jeg fant ikke noe som var klart nok, og gjetter ikke.
help-staff = teamet her har bekreftet eller skrevet det.
heading-your-data = Opplysningene dine
help-privacy = Spørsmål lagres kryptert i { $days ->
        [one] 1 dag
       *[other] { $days } dager
    }. Teamet kan se de åpne, og et privat bare hvis du sender det til dem.
help-notice = {""}[Personvernerklæring]({ $link })
forgotten = Opplysningene dine er slettet (spørsmål: { $questions }, stemmer: { $votes }). Meldinger som allerede står i en kanal, blir stående til en moderator sletter dem.

command-set-threads = Lær av løste tråder i et forum, også de gamle
option-source-tag = Taggen på løste tråder. Utelat for å stoppe og slette det som er lagret av dem
command-admin-backtest = Spill av de siste løste trådene, og mål hvor ofte svarene er riktige
option-threads = Hvor mange tråder som spilles av. 100 hvis utelatt
option-max-error = Hvor mange prosent av svarene som kan være feil. 10 hvis utelatt
settings-source = Lærer av løste tråder i { $forum }
settings-source-closed = ⚠️ Trådene i { $forum } brukes ikke: jeg kan ikke bekrefte at alle som kan spørre, også teamet og administratorer, kan lese dem. Åpne forumet, eller begrens hvem som kan spørre med `/admin set role`.
status-threads = Løste tråder fra forum: { $threads }
gaps-drafts = ↳ viser en tråd som svarer på det, og drafts.txt har et avsnitt til gjennomlesing for hver.
button-start = Start
backtest-title = Tilbaketest
backtest-plan = Løste tråder som skal spilles av: { $left } av { $cases }. Det krever rundt { $usual } kall til språkmodellen, og høyst { $most }.
backtest-plan-docs = Avsnitt å dikte opp et spørsmål fra: { $left } av { $cases }. Det krever rundt { $usual } kall til språkmodellen, og høyst { $most }.
backtest-budget = Kall igjen i dagens budsjett, som deles med dem som spør: { $calls }. Testen stopper før de tar slutt, og kan fortsette senere.
backtest-judge-same = Dommeren er { $model }, operatørens egen modell, som også skriver svarene og kan være mild mot dem. Operatøren kan velge en annen i `llm.judge_model`.
backtest-judge-other = Dommeren er { $model }, en modell på operatørens egen tjener. Ingen mennesker har kontrollert vurderingene.
backtest-progress = Spiller av: { $done } av { $left }. Hvis dette stopper, kjør `/admin backtest` igjen for å fortsette.
backtest-answered = Ville fått svar: { $count } av { $of } ({ $percent } %), med et 95 %-intervall fra { $low } til { $high } %.
backtest-right = Riktige, av disse svarene: { $count } av { $of } ({ $percent } %; { $low } til { $high } %)
backtest-level = - { $level }: { $count } av { $of } ({ $percent } %; { $low } til { $high } %)
backtest-partly = Delvis riktige, som ikke regnes som riktige: { $count } av { $of } ({ $percent } %; { $low } til { $high } %)
backtest-from-threads = Bare fra tidligere tråder: { $count } av { $of } ({ $percent } %; { $low } til { $high } %)
backtest-threshold = En terskel på { $threshold } holder feilene under { $error } % med 95 % sikkerhet, og svarer på { $count } av { $of } ({ $percent } %; { $low } til { $high } %)
backtest-no-threshold = Ingen terskel kan vises å holde feilene under { $error } % med 95 % sikkerhet. Det krever minst { $needed } riktige svar, og flere for hvert som er feil. Spill av flere tråder, eller tillat mer feil.
backtest-refit-better = En sikkerhet tilpasset disse sakene treffer bedre enn den som er i bruk.
backtest-applied = Samlingen er nå kalibrert med dette resultatet.
backtest-apply-flag = Kjør dette igjen med --apply for å kalibrere samlingen. Det kaller ingen modell.
backtest-operator-only = En annen server bruker de samme dokumentene, så bare den som drifter boten, kan ta dette i bruk, med `footnote backtest --guild { $guild } --apply`.
backtest-overruled = En terskel som er satt i oppsettet eller med `/admin set threshold`, går foran denne.
backtest-report-only = Dette er bare en rapport, og endrer ingenting: oppdiktede spørsmål forutsier ikke feilraten på ekte spørsmål mer pålitelig enn den medfølgende kalibreringen. Kalibrer med `footnote backtest` når du har løste tråder.
backtest-unfinished = Ikke ferdige, og ikke talt med: { $count }. Kjør testen igjen for å fortsette.
backtest-ended = Testen er ferdig. Bruk `/admin backtest` på serveren for å se rapporten.
backtest-given-up = Utelatt fordi språkmodellen feilet på dem tre ganger: { $count }.
backtest-over-budget = Testen stoppet fordi det er for få kall igjen i dagens budsjett.
backtest-llm-failed = Testen stoppet fordi språkmodellen stadig feiler. Årsaken står i loggen.
backtest-worst = Blant de dårligste svarene
refused-backtest-no-llm = Dette krever en språkmodell som vurderer svarene. Den som drifter boten, kan velge en i `llm.url` og `llm.model`.
refused-backtest-no-threads = Det finnes ingen løste tråder å spille av. De kommer fra en `github`-kilde når den er indeksert, eller fra et forum valgt med `/admin set threads`, som krever `--guild` på kommandolinjen. Uten historikk kan du prøve `footnote calibrate --from-docs`.
refused-backtest-no-sections = Dokumentene har ingen avsnitt som er lange nok til å dikte opp et spørsmål fra.
refused-backtest-running = Denne testen kjører allerede.
