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

reason-no-passages = Nada en la documentación coincide.
reason-refusal = El modelo de lenguaje no ha encontrado respuesta en las secciones más cercanas.
reason-uncited = La respuesta no cita ninguna sección.
reason-similarity-high = Una sección se parece mucho a la pregunta ({ $score }).
reason-similarity-medium = Las secciones más cercanas se parecen bastante a la pregunta ({ $score } de media).
reason-similarity-low = Las secciones más cercanas se parecen poco a la pregunta ({ $score } de media).
reason-similarity-below-threshold = La similitud de la sección más cercana es { $score }, por debajo del umbral de { $threshold }.

calibration-unmeasured = Sin medir: el nivel sigue una regla fija y la confianza no es una probabilidad.
