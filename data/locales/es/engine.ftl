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
