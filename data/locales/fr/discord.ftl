# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Posez une question et obtenez une réponse tirée de la documentation, avec ses sources
command-verify = Vérifiez une affirmation dans la documentation
command-search = Affichez les sections de la documentation qui correspondent le mieux à une recherche
command-help = Découvrez les commandes et le sens des étiquettes
command-forget = Effacez vos questions et votes enregistrés, sur tous les serveurs
menu-ask = Interroger la documentation
menu-verify = Vérifier dans la documentation
option-question = Ce que vous voulez savoir
option-attachment = Un journal, un fichier de configuration ou une capture d'écran
option-claim = L'affirmation à vérifier
option-query = Les mots à rechercher
option-private = N'afficher la réponse que pour vous

## Answers, verdicts and search results

echo-asked = { $name } a demandé
echo-followed-up = { $name } a poursuivi
echo-searched = { $name } a recherché
echo-claimed = { $name } a demandé de vérifier cette affirmation
echo-message = Tiré d'un message de { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Pas de verdict
heading-sources = Sources
heading-near = Ces sections peuvent vous aider
heading-evidence = Éléments à l'appui
heading-related = Passage connexe
heading-contact = Aide supplémentaire
heading-disclaimer = À noter
notice-budget-spent = Le quota du jour pour le modèle de langage est épuisé ; cette réponse est donc une citation de la documentation.
answer-shortened = *Réponse abrégée. La suite se trouve dans les sources.*
statement-supported = Semble confirmée
statement-contradicted = Semble contredite
statement-not-covered = Non traitée
search-footer = Résultats de recherche : les sections les plus proches, qui ne contiennent pas forcément de réponse
search-nothing = Aucune section ne correspond à cette recherche.
list-more = … et { $count } de plus

## Conversation

talk-greeting = Bonjour ! Posez-moi une question, avec le message d'erreur s'il y en a un, et je chercherai la réponse dans la documentation.
talk-thanks = Avec plaisir !
talk-capabilities = Je réponds aux questions à partir de la documentation de cette communauté, je cite mes sources et je signale mes doutes. Décrivez votre problème et joignez vos journaux ou votre configuration, le cas échéant.
talk-failure = J'en suis désolé. Dites-moi ce que vous avez essayé et ce qui s'est passé, avec le message d'erreur s'il y en a un.
talk-acknowledgement = N'hésitez pas si vous avez une autre question.
notice-another-attempt = Désolé que cela n'ait pas fonctionné. Voici une nouvelle tentative, sans ce que vous avez déjà essayé.
notice-ask-a-human = Si cela ne vous aide pas, appuyez sur « Demander à un humain ».
notice-screenshot = Je ne peux pas lire les captures d'écran ici. Veuillez coller le texte ou le joindre sous forme de fichier.
notice-attachment-unread = Je n'ai pas pu lire { $name }. Je lis jusqu'à { $count } pièces jointes : des fichiers texte de { $megabytes } Mo au plus, comme des journaux ou de la configuration.
mentioned-role = Vous avez mentionné mon rôle ; Discord ne me montre donc pas votre message. Mentionnez-moi, { $bot }, ou utilisez `/ask`.
question-deleted = Cette question a été supprimée.
solved = Ravi d'avoir pu aider ! J'ai marqué ce post comme résolu.
solved-untagged = Ravi d'avoir pu aider ! Merci de nous l'avoir dit.
solved-no-permission = Ravi d'avoir pu aider ! Je n'ai pas pu ajouter le tag ; merci de le faire vous-même. Un administrateur peut en voir la raison avec `/admin setup`.
refused-not-your-post = Seules la personne qui a créé ce post et l'équipe peuvent le marquer comme résolu.
chat-opening = Posez une question sur la documentation. Ctrl-D met fin à la conversation.

## When there is no result

refused-empty = Il n'y a aucun texte à traiter. Écrivez une question ou une affirmation, puis réessayez.
refused-too-long = Ce texte compte { $chars } caractères, et la limite est de { $limit }. Veuillez le raccourcir.
refused-too-fast = Vos questions s'enchaînent trop vite. Veuillez patienter { $seconds ->
        [one] { $seconds } seconde
       *[other] { $seconds } secondes
    }, puis réessayer.
refused-busy = Je suis occupé avec d'autres questions. Veuillez réessayer dans un instant.
refused-dm = Cette commande ne fonctionne que sur un serveur, pas en message privé.
refused-not-admin = Cette commande est réservée aux administrateurs : elle exige la permission Gérer le serveur.
refused-stopping = J'ai été arrêté avant d'avoir terminé. Veuillez réessayer à mon retour.
refused-unknown-command = Je ne connais pas cette commande sous cette forme. Redémarrez Discord pour actualiser sa liste de commandes.
refused-guild-too-fast = Ce serveur pose plus de questions que je ne peux en traiter. Veuillez réessayer dans { $seconds ->
        [one] { $seconds } seconde
       *[other] { $seconds } secondes
    }.
refused-not-served = Désolé, je ne suis pas configuré pour répondre ici. La personne qui gère ce bot peut ajouter ce serveur ou ce salon.
refused-paused = Un administrateur m'a mis en pause sur ce serveur. Veuillez réessayer plus tard.
refused-channel = Je ne réponds pas dans ce salon. Veuillez poser votre question dans { $channels }.
refused-role = Sur ce serveur, je ne réponds qu'aux membres ayant certains rôles. Un administrateur peut vous dire lesquels.
refused-bot-message = Ce message vient d'un bot. Choisissez-en un écrit par une personne.
refused-gone = Je n'ai plus cette question. N'hésitez pas à la reposer.
refused-not-staff = Seule l'équipe peut faire cela.
refused-no-reviewers = Ce serveur n'a pas de salon de relecture ; adressez-vous directement à un modérateur.
refused-settled = L'équipe s'est déjà prononcée sur cette réponse.
fault = Un problème est survenu de mon côté ; veuillez réessayer plus tard (référence `{ $reference }`).
fault-timeout = Cela m'a pris trop de temps ; veuillez réessayer plus tard (référence `{ $reference }`).
fault-server = Le service de recherche dont je dépends ne répond pas ; veuillez réessayer plus tard (référence `{ $reference }`).
fault-ledger = Un problème est survenu avec mes données enregistrées ; veuillez réessayer plus tard (référence `{ $reference }`).
fault-permission = Il me manque une permission pour répondre dans ce salon ; utilisez-y `/ask` ou prévenez un administrateur (référence `{ $reference }`).
fault-empty-index = Je n'ai pas encore de documents ; un administrateur doit lancer `/admin reload` (référence `{ $reference }`).

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Utile
button-not-helpful = Pas utile
button-why = Pourquoi cette étiquette ?
button-human = Demander à un humain
button-search = Chercher dans la documentation
button-follow-up = Poursuivre
button-solved = Problème résolu
form-follow-up = Votre question suivante
voted-helpful = Merci ! Votre vote est maintenant **utile**.
voted-not-helpful = Merci de nous l'avoir dit. Votre vote est maintenant **pas utile**.
human-sent = J'ai transmis votre demande à l'équipe. Sa décision apparaîtra ici.
human-sent-privately = J'ai transmis votre question à l'équipe, sans votre nom. Je vous enverrai sa décision en message privé ; si vous les avez désactivés, appuyez de nouveau sur **Demander à un humain** plus tard.
human-waiting = L'équipe a déjà reçu cette question, mais ne l'a pas encore traitée.

## Reviews

outcome-confirmed = L'équipe a vérifié cette réponse et l'a confirmée.
outcome-corrected = L'équipe a rédigé une réponse à la place de la mienne.
outcome-retracted = L'équipe a retiré cette réponse. Ne vous y fiez pas.
outcome-dismissed = L'équipe a examiné la demande et l'a close, sans confirmer ni modifier la réponse.
label-confirmed = ✔ Confirmée par l'équipe
label-corrected = ✔ Corrigée par l'équipe
label-retracted = Retirée par l'équipe
label-dismissed = Close par l'équipe

## Staff answers

label-staff = ✔ Réponse de l'équipe
label-staff-similar = Réponse de l'équipe à une question similaire
source-staff = Réponse de l'équipe à « { $question } »
staff-were-asked = À la question « { $question } », l'équipe a répondu :
reason-staff-same = L'équipe a confirmé ou rédigé la réponse à cette question précise.
reason-staff-similar = La documentation n'a pas donné de réponse claire, mais l'équipe a répondu à une question similaire. Vérifiez que cela s'applique à la vôtre.

## /help and /forget

help-title = Des réponses tirées de la documentation
help-commands =
    Je réponds à partir des documents de cette communauté, je cite mes sources et je signale mes doutes.

    `/ask` répond à une question. Vous pouvez aussi me mentionner, ou choisir **Applications › Interroger la documentation** sur un message.
    `/verify` vérifie une affirmation, tout comme **Applications › Vérifier dans la documentation**.
    `/search` affiche les sections les plus proches.
    `/forget` efface vos questions et vos votes.

    Ajoutez `private: True` pour garder une réponse pour vous. Les boutons sous une réponse permettent de voter, de poursuivre, de comprendre son étiquette ou de demander à un humain.
heading-labels = Ce que signifient les étiquettes
help-high = très probablement juste.
help-medium = probablement juste.
help-low = peut être fausse, vérifiez donc les sources.
help-none = je n'ai rien trouvé d'assez clair, et je préfère ne pas deviner.
help-staff = l'équipe de ce serveur l'a confirmée ou rédigée.
heading-your-data = Vos données
help-privacy = Les questions sont conservées chiffrées pendant { $days ->
        [one] { $days } jour
       *[other] { $days } jours
    }. L'équipe peut voir les questions publiques, et une question privée seulement si vous la lui envoyez.
help-notice = {""}[Politique de confidentialité]({ $link })
forgotten = Vos données sont effacées (questions : { $questions }, votes : { $votes }). Les messages déjà publiés dans un salon y restent jusqu'à ce qu'un modérateur les supprime.
