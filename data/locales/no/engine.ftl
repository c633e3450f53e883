# Answers and verdicts, wherever they are shown.

fallback = Jeg fant ikke et klart svar i dokumentasjonen for dette spørsmålet. Kan du utdype spørsmålet? Du kan også søke direkte i [dokumentasjonen]({ $link }).
fallback-without-link = Jeg fant ikke et klart svar i dokumentasjonen for dette spørsmålet. Kan du utdype spørsmålet?
contact = Trenger du fortsatt hjelp, kan du spørre en moderator eller noen i teamet.
disclaimer = {""}

level-high = Høy sikkerhet
level-medium = Middels sikkerhet
level-low = Lav sikkerhet
level-none = Ikke noe svar
warning-low = Dette svaret kan være feil eller ufullstendig. Sjekk kildene før du stoler på det.
notice-llm-failed = Språkmodellen kunne ikke skrive et svar, så dette er sitert fra dokumentasjonen.
notice-llm-down = Språkmodellen svarer ikke, så jeg kunne bare lete etter tekst å sitere. Svaret kan likevel stå i dokumentasjonen.
notice-trimmed = En del av svaret er fjernet fordi dokumentasjonen ikke støtter det.
notice-llm-unfounded = Dokumentasjonen støttet ikke svaret fra språkmodellen, så dette er et sitat i stedet.

reason-no-passages = Ingenting i dokumentasjonen passer.
reason-refusal = Språkmodellen fant ikke noe svar i de nærmeste avsnittene.
reason-uncited = Svaret viser ikke til noe avsnitt.
reason-similarity-high = Ett avsnitt ligner svært mye på spørsmålet ({ $score }).
reason-similarity-medium = De nærmeste avsnittene ligner ganske mye på spørsmålet ({ $score } i snitt).
reason-similarity-low = De nærmeste avsnittene ligner bare litt på spørsmålet ({ $score } i snitt).
reason-similarity-below-threshold = Det nærmeste avsnittet har likhet { $score }, under terskelen på { $threshold }.
reason-trimmed = En påstand besto ikke kontrollen mot dokumentasjonen.
reason-cut-off = Språkmodellen gikk tom for plass, så slutten av svaret mangler.
reason-close-match = Et avsnitt passer godt til spørsmålet.
reason-fair-match = Avsnittene det vises til, passer ganske godt til spørsmålet.
reason-unclear-match = De nærmeste avsnittene er beslektet, men svarer kanskje ikke på dette.
reason-loose-match = Ingen avsnitt passer godt til spørsmålet.
reason-direct-answer = Teksten ser ut til å gi svaret direkte.
reason-no-direct-answer = Teksten ser ikke ut til å gi svaret direkte.
reason-words-covered = Teksten bruker nøkkelordene i spørsmålet.
reason-words-missing = Nøkkelord fra spørsmålet mangler i teksten.
reason-stands-out = Det beste treffet skiller seg ut fra resten.
reason-many-match = Flere avsnitt passer omtrent like godt, og ingen skiller seg ut.
reason-unknown-words = Dokumentasjonen nevner aldri { $words }.
reason-named-article = Dette er paragrafen som spørsmålet nevner.
reason-statements-supported = Avsnittene det vises til, støtter det svaret sier.
reason-statements-doubtful = Ikke alle påstandene kunne bekreftes i avsnittene det vises til.
reason-unfounded = Språkmodellens svar besto ikke kontrollen mot dokumentasjonen.
reason-clarification = Svaret avhenger av noe som spørsmålet ikke sier.
reason-locally-checked = Språkmodellen kunne ikke kontrollere svaret sitt, så det fikk bare en svakere kontroll.
reason-answers-fully = Avsnittene det vises til, handler om nettopp dette spørsmålet.
reason-answers-partly = Avsnittene det vises til, svarer kanskje bare på en del av spørsmålet.
reason-statements-inferred = Noen påstander er utledet av avsnittene det vises til, og står ikke i dem.
reason-bad-record = Svar om dette emnet har ofte vært feil.

verdict-supported = Dokumentasjonen ser ut til å støtte dette.
verdict-contradicted = Dokumentasjonen ser ut til å motsi dette.
verdict-not-covered = Dokumentasjonen ser ikke ut til å dekke dette.
verdict-partly-covered = Dokumentasjonen ser ut til å dekke bare en del av dette.
verdict-withheld = Grunnlaget er for uklart til å konkludere.
not-covered = Det betyr ikke at det er feil. Du kan søke selv i [dokumentasjonen]({ $link }).
not-covered-without-link = Det betyr ikke at det er feil.
warning-low-verdict = Konklusjonen kan være feil. Les grunnlaget før du stoler på den.
notice-disputed = Dokumentasjonen ser ut til å motsi seg selv her, så begge avsnittene vises.

reason-says-so = Den siterte teksten sier det samme.
reason-says-otherwise = Den siterte teksten sier noe annet.
reason-leans = Den siterte teksten peker i den retningen, men sier det kanskje ikke rett ut.
reason-number-differs = Påstanden sier { $claimed }, dokumentasjonen sier { $documented }.
reason-literal-absent = De nærmeste avsnittene nevner ikke «{ $literal }».
reason-says-neither = Ingen av avsnittene som ble funnet, sier dette eller det motsatte.
reason-unclear = Den nærmeste teksten er beslektet, men avgjør det ikke.
reason-judged = Språkmodellen avgjorde dette, med et sitat som ble funnet i dokumentasjonen.
reason-unchecked = Ikke sjekket: bare de { $limit } første påstandene sjekkes.
reason-similar = Likheten med dokumentasjonen er { $score }, og terskelen er { $threshold }.

calibration-own = Målt på { $cases } av denne samlingens egne tilfeller.
calibration-outdated = Din egen kalibrering ble tilpasset andre modeller eller signaler, så den er tatt vare på, men brukes ikke. Terskelen gjelder fortsatt. Tilpass den på nytt med footnote calibrate SET --judge, eller fra nye tilbakemeldinger med /admin calibrate.
calibration-shipped = Målt på andre dokumenter. Kjør footnote calibrate for å sjekke den på dine.
calibration-unmeasured = Ikke målt: nivået følger en fast regel, og sikkerheten er ikke en sannsynlighet.

notice-threads-only = Dette svaret kommer fra andre medlemmers løste tråder, ikke fra dokumentasjonen.
reason-threads-only = Bare løste tråder støtter svaret, og de kan være feil eller utdaterte.
dateline-thread = løst tråd, { $month }
dateline-release-notes = versjonsnotater, { $month }
dateline-staff-answer = svar fra teamet, { $month }
dateline-month = { $month ->
    [1] januar
    [2] februar
    [3] mars
    [4] april
    [5] mai
    [6] juni
    [7] juli
    [8] august
    [9] september
    [10] oktober
    [11] november
   *[12] desember
  } { $year }
