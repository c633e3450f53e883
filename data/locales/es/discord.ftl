# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Haz una pregunta y recibe una respuesta de la documentación, con sus fuentes
command-verify = Contrasta una afirmación con la documentación
command-search = Muestra las secciones de la documentación que mejor coinciden con una búsqueda
command-admin = Administra el bot
command-admin-reload = Vuelve a leer los documentos e informa de los cambios
command-admin-status = Muestra el estado del índice, los modelos y la cola
menu-verify = Verificar con la documentación
option-question = Lo que quieres saber
option-claim = La afirmación que quieres comprobar
option-query = Las palabras que quieres buscar
option-private = Mostrarte la respuesta solo a ti

## Answers, verdicts and search results

echo-asked = { $name } preguntó
echo-searched = { $name } buscó
echo-claimed = { $name } pidió comprobar esta afirmación
echo-message = De un mensaje de { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Sin veredicto
heading-sources = Fuentes
heading-evidence = Evidencia
heading-related = Pasaje relacionado
heading-contact = Más ayuda
heading-disclaimer = Aviso
answer-shortened = *Respuesta acortada. El resto está en las fuentes.*
statement-supported = Parece respaldada
statement-contradicted = Parece desmentida
statement-not-covered = No consta
search-footer = Resultados de búsqueda: las secciones más cercanas, que quizá no contengan la respuesta
search-nothing = Ninguna sección coincide con esta búsqueda.
list-more = … y { $count } más

## When there is no result

refused-empty = No hay ningún texto. Escribe una pregunta o una afirmación e inténtalo de nuevo.
refused-too-long = El texto tiene { $chars } caracteres y el límite es { $limit }. Acórtalo, por favor.
refused-too-fast = Estás preguntando demasiado rápido. Espera { $seconds ->
        [one] 1 segundo
       *[other] { $seconds } segundos
    } e inténtalo de nuevo.
refused-busy = Ahora mismo estoy ocupado con otras preguntas. Inténtalo de nuevo en un momento.
refused-dm = Este comando solo funciona en un servidor, no en mensajes directos.
refused-not-admin = Solo los administradores pueden usar este comando: requiere el permiso Gestionar servidor.
refused-reloading = Ya hay una recarga en curso. Espera a que termine.
refused-stopping = Me han apagado antes de terminar. Inténtalo de nuevo cuando vuelva.
refused-unknown-command = No conozco el comando en esta forma. Reinicia Discord para actualizar su lista de comandos.
fault = Algo ha fallado por mi parte, así que inténtalo más tarde (referencia `{ $reference }`).
fault-timeout = He tardado demasiado, así que inténtalo más tarde (referencia `{ $reference }`).
fault-empty-index = Aún no tengo documentos, así que un administrador debe ejecutar `/admin reload` (referencia `{ $reference }`).
fault-reload = La recarga ha fallado y sigo respondiendo con los documentos anteriores; la causa está en el registro (referencia `{ $reference }`).

## /admin

heading-problems = Problemas
heading-models = Modelos
heading-deciding = Confianza
reload-title = Recarga terminada
reload-summary =
    Páginas añadidas: { $added }; modificadas: { $changed }; eliminadas: { $removed }; omitidas: { $skipped }; sin cambios: { $unchanged }.
    Pasajes en el índice: { $passages }; recién vectorizados: { $embedded }.
reload-rebuilt = Se ha reconstruido el índice: { $reason }
reload-added = Añadidas
reload-changed = Modificadas
reload-removed = Eliminadas
reload-skipped = Omitidas
status-title = Estado
status-index =
    Páginas: { $pages }
    Pasajes: { $passages }
    Última indexación: { $indexed }
    Preguntas en espera: { $waiting }
status-models =
    Modelo de vectores: { $embedder }
    Modelo de reordenación: { $reranker }
    LLM: { $llm }
status-deciding =
    Criterio: { $policy }
    Umbral: { $threshold }
    Calibración: { $calibration }
status-none = ninguno
status-never = nunca
