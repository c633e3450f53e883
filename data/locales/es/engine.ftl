# Answers and verdicts, wherever they are shown.

fallback = No he encontrado una respuesta clara a esta pregunta en la documentación. ¿Puedes dar más detalles? También puedes buscar directamente en [la documentación]({ $link }).
fallback-without-link = No he encontrado una respuesta clara a esta pregunta en la documentación. ¿Puedes dar más detalles?
contact = Si aún necesitas ayuda, pregunta a un moderador o a alguien del equipo.
disclaimer = {""}

level-high = Confianza alta
level-medium = Confianza media
level-low = Confianza baja
level-none = Sin respuesta
warning-low = Esta respuesta puede ser errónea o estar incompleta. Comprueba las fuentes antes de confiar en ella.
notice-llm-failed = El modelo de lenguaje no ha podido redactar una respuesta, así que esta es una cita de la documentación.
notice-llm-down = El modelo de lenguaje no responde, así que solo he podido buscar texto para citar. Puede que la documentación sí tenga la respuesta.
notice-trimmed = Se ha quitado parte de esta respuesta porque la documentación no la respalda.
notice-llm-unfounded = La documentación no respaldaba la respuesta del modelo de lenguaje, así que esta es una cita.

reason-no-passages = Nada en la documentación coincide.
reason-refusal = El modelo de lenguaje no ha encontrado respuesta en las secciones más cercanas.
reason-uncited = La respuesta no cita ninguna sección.
reason-similarity-high = Una sección se parece mucho a la pregunta ({ $score }).
reason-similarity-medium = Las secciones más cercanas se parecen bastante a la pregunta ({ $score } de media).
reason-similarity-low = Las secciones más cercanas se parecen poco a la pregunta ({ $score } de media).
reason-similarity-below-threshold = La similitud de la sección más cercana es { $score }, por debajo del umbral de { $threshold }.
reason-trimmed = Una afirmación no ha superado la comprobación con la documentación.
reason-cut-off = El modelo de lenguaje se quedó sin espacio, así que falta el final de la respuesta.
reason-close-match = Una sección encaja muy bien con la pregunta.
reason-fair-match = Las secciones citadas encajan bastante con la pregunta.
reason-unclear-match = Las secciones más cercanas están relacionadas, pero puede que no respondan a esto.
reason-loose-match = Ninguna sección encaja bien con la pregunta.
reason-direct-answer = El texto parece dar la respuesta directamente.
reason-no-direct-answer = El texto no parece dar la respuesta directamente.
reason-words-covered = El texto usa las palabras clave de la pregunta.
reason-words-missing = Faltan en el texto palabras clave de la pregunta.
reason-stands-out = La mejor coincidencia destaca sobre las demás.
reason-many-match = Varias secciones encajan por igual y ninguna destaca.
reason-unknown-words = La documentación nunca menciona { $words }.
reason-named-article = Este es el artículo que nombra la pregunta.
reason-statements-supported = Las secciones citadas respaldan lo que dice la respuesta.
reason-statements-doubtful = No se han podido confirmar todas las afirmaciones en las secciones citadas.
reason-unfounded = La respuesta del modelo de lenguaje no superó la comprobación con la documentación.
reason-clarification = La respuesta depende de algo que la pregunta no indica.
reason-locally-checked = El modelo de lenguaje no pudo comprobar su respuesta, así que solo se hizo una comprobación más débil.
reason-answers-fully = Las secciones citadas tratan justo esta pregunta.
reason-answers-partly = Puede que las secciones citadas respondan solo a una parte de la pregunta.
reason-statements-inferred = Algunas afirmaciones se deducen de las secciones citadas, pero no constan en ellas.
reason-bad-record = Las respuestas sobre este tema han fallado a menudo.

verdict-supported = La documentación parece respaldar esto.
verdict-contradicted = La documentación parece contradecir esto.
verdict-not-covered = La documentación no parece tratar esto.
verdict-partly-covered = La documentación parece tratar solo una parte de esto.
verdict-withheld = Las pruebas son poco claras para dar un veredicto.
not-covered = Eso no significa que sea falso. Puedes buscar directamente en [la documentación]({ $link }).
not-covered-without-link = Eso no significa que sea falso.
warning-low-verdict = Este veredicto puede ser erróneo. Lee las pruebas antes de confiar en él.
notice-disputed = La documentación parece contradecirse aquí, así que se muestran ambos pasajes.

reason-says-so = El texto citado dice lo mismo.
reason-says-otherwise = El texto citado dice otra cosa.
reason-leans = El texto citado apunta en ese sentido, pero quizá no lo diga expresamente.
reason-number-differs = La afirmación dice { $claimed } y la documentación dice { $documented }.
reason-literal-absent = Las secciones más cercanas no mencionan «{ $literal }».
reason-says-neither = Ninguna sección encontrada dice esto ni lo contrario.
reason-unclear = El texto más cercano está relacionado, pero no lo aclara.
reason-judged = Lo ha decidido el modelo de lenguaje, con una cita que figura en la documentación.
reason-unchecked = Sin comprobar: solo se comprueban las primeras { $limit } afirmaciones.
reason-similar = Su similitud con la documentación es { $score } y el umbral es { $threshold }.

calibration-own = Medida con { $cases } casos propios de esta colección.
calibration-outdated = Tu calibración se ajustó para otros modelos o señales, así que se conserva pero no se usa. Su umbral sigue vigente. Reajústala con footnote calibrate SET --judge, o con nuevas valoraciones mediante /admin calibrate.
calibration-shipped = Medida en otros documentos. Ejecuta footnote calibrate para comprobarla con los tuyos.
calibration-unmeasured = Sin medir: el nivel sigue una regla fija y la confianza no es una probabilidad.

notice-threads-only = Esta respuesta procede de hilos resueltos de otros miembros, no de la documentación.
reason-threads-only = Solo la respaldan hilos resueltos, que pueden ser erróneos o estar anticuados.
dateline-thread = hilo resuelto, { $month }
dateline-release-notes = notas de la versión, { $month }
dateline-staff-answer = respuesta del equipo, { $month }
dateline-month = { $month ->
    [1] enero
    [2] febrero
    [3] marzo
    [4] abril
    [5] mayo
    [6] junio
    [7] julio
    [8] agosto
    [9] septiembre
    [10] octubre
    [11] noviembre
   *[12] diciembre
  } de { $year }
