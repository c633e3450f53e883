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

reason-no-passages = Ingenting i dokumentasjonen passer.
reason-refusal = Språkmodellen fant ikke noe svar i de nærmeste avsnittene.
reason-uncited = Svaret viser ikke til noe avsnitt.
reason-similarity-high = Ett avsnitt ligner svært mye på spørsmålet ({ $score }).
reason-similarity-medium = De nærmeste avsnittene ligner ganske mye på spørsmålet ({ $score } i snitt).
reason-similarity-low = De nærmeste avsnittene ligner bare litt på spørsmålet ({ $score } i snitt).
reason-similarity-below-threshold = Det nærmeste avsnittet har likhet { $score }, under terskelen på { $threshold }.

calibration-unmeasured = Ikke målt: nivået følger en fast regel, og sikkerheten er ikke en sannsynlighet.
