# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

fallback = Je n'ai pas trouvé de réponse claire à cette question dans la documentation. Pourriez-vous donner plus de détails ? Vous pouvez aussi chercher directement dans [la documentation]({ $link }).
fallback-without-link = Je n'ai pas trouvé de réponse claire à cette question dans la documentation. Pourriez-vous donner plus de détails ?
contact = Si vous avez encore besoin d'aide, adressez-vous à un modérateur ou à un membre de l'équipe.
disclaimer = {""}

level-high = Confiance élevée
level-medium = Confiance moyenne
level-low = Confiance faible
level-none = Pas de réponse
warning-low = Cette réponse peut être fausse ou incomplète. Vérifiez les sources avant de vous y fier.
notice-llm-failed = Le modèle de langage n'a pas pu rédiger de réponse ; celle-ci est donc une citation de la documentation.
notice-llm-down = Le modèle de langage ne répond pas ; je n'ai donc pu chercher que du texte à citer. La réponse se trouve peut-être quand même dans la documentation.
notice-trimmed = Une partie de cette réponse a été retirée, car la documentation ne l'étaye pas.
notice-llm-unfounded = La réponse du modèle de langage n'était pas étayée par la documentation ; celle-ci en est donc une citation.

reason-no-passages = Rien ne correspond dans la documentation.
reason-refusal = Le modèle de langage n'a trouvé aucune réponse dans les sections les plus proches.
reason-uncited = La réponse ne cite aucune section.
reason-similarity-high = Une section est très similaire à la question ({ $score }).
reason-similarity-medium = Les sections les plus proches sont assez similaires à la question ({ $score } en moyenne).
reason-similarity-low = Les sections les plus proches ne ressemblent que de loin à la question ({ $score } en moyenne).
reason-similarity-below-threshold = La similarité de la section la plus proche est de { $score }, sous le seuil de { $threshold }.
reason-trimmed = Une affirmation n'a pas passé la vérification dans la documentation.
reason-cut-off = Le modèle de langage a manqué de place ; il manque donc la fin de la réponse.
reason-close-match = Une section correspond de près à la question.
reason-fair-match = Les sections citées correspondent assez bien à la question.
reason-unclear-match = Les sections les plus proches touchent au sujet, mais n'y répondent peut-être pas.
reason-loose-match = Aucune section ne correspond de près à la question.
reason-direct-answer = Le texte semble donner directement la réponse.
reason-no-direct-answer = Le texte ne semble pas donner directement la réponse.
reason-words-covered = Le texte contient les mots-clés de la question.
reason-words-missing = Des mots-clés de la question sont absents du texte.
reason-stands-out = Le meilleur résultat se détache des autres.
reason-many-match = Plusieurs sections correspondent à peu près autant, et aucune ne se détache.
reason-unknown-words = La documentation ne mentionne jamais { $words }.
reason-named-article = Il s'agit de la disposition citée dans la question.
reason-statements-supported = Les sections citées étayent les affirmations de la réponse.
reason-statements-doubtful = Certaines affirmations n'ont pas pu être confirmées dans les sections citées.
reason-unfounded = La réponse du modèle de langage n'a pas passé la vérification dans la documentation.
reason-clarification = La réponse dépend d'un élément que la question ne précise pas.
reason-locally-checked = Le modèle de langage n'a pas pu vérifier sa réponse ; seule une vérification moins fiable a été faite.
reason-answers-fully = Les sections citées traitent précisément de cette question.
reason-answers-partly = Les sections citées ne répondent peut-être qu'à une partie de la question.
reason-statements-inferred = Certaines affirmations sont déduites des sections citées, sans y figurer.
reason-bad-record = Les réponses sur ce sujet ont souvent été fausses.

verdict-supported = La documentation semble le confirmer.
verdict-contradicted = La documentation semble le contredire.
verdict-not-covered = La documentation ne semble pas en parler.
verdict-partly-covered = La documentation semble n'en traiter qu'une partie.
verdict-withheld = Les éléments sont trop peu clairs pour trancher.
not-covered = Cela ne veut pas dire que c'est faux. Vous pouvez chercher vous-même dans [la documentation]({ $link }).
not-covered-without-link = Cela ne veut pas dire que c'est faux.
warning-low-verdict = Ce verdict peut être erroné. Lisez les éléments à l'appui avant de vous y fier.
notice-disputed = La documentation semble se contredire ici ; les deux passages sont donc affichés.

reason-says-so = Le texte cité dit la même chose.
reason-says-otherwise = Le texte cité dit autre chose.
reason-leans = Le texte cité va dans ce sens, sans forcément le dire explicitement.
reason-number-differs = L'affirmation indique { $claimed }, la documentation { $documented }.
reason-literal-absent = Les sections les plus proches ne mentionnent jamais « { $literal } ».
reason-says-neither = Aucune section trouvée ne dit cela, ni le contraire.
reason-unclear = Le texte le plus proche touche au sujet, mais ne permet pas de trancher.
reason-judged = Le modèle de langage en a décidé ainsi, avec une citation retrouvée dans la documentation.
reason-unchecked = Non vérifiée : seules les { $limit } premières affirmations le sont.
reason-similar = Sa similarité avec la documentation est de { $score }, et le seuil de { $threshold }.

notice-threads-only = Cette réponse vient de fils résolus d’autres membres, et non de la documentation.
reason-threads-only = Seuls des fils résolus appuient cette réponse, et ils peuvent être faux ou dépassés.
dateline-thread = fil résolu, { $month }
dateline-release-notes = notes de version, { $month }
dateline-staff-answer = réponse de l’équipe, { $month }
dateline-month = { $month ->
    [1] janvier
    [2] février
    [3] mars
    [4] avril
    [5] mai
    [6] juin
    [7] juillet
    [8] août
    [9] septembre
    [10] octobre
    [11] novembre
   *[12] décembre
  } { $year }
