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
