# Commands and replies in Discord.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Haz una pregunta y recibe una respuesta de la documentación, con sus fuentes
command-verify = Contrasta una afirmación con la documentación
command-search = Muestra las secciones de la documentación que mejor coinciden con una búsqueda
command-admin = Administra el bot
command-admin-reload = Vuelve a leer los documentos e informa de los cambios
command-admin-status = Muestra el estado del índice, los modelos y la cola
command-help = Explica los comandos y qué significan las etiquetas
command-forget = Borra tus preguntas y votos guardados, en todos los servidores
command-admin-stats = Muestra cuánto se ha preguntado y qué tal han ido las respuestas
command-admin-gaps = Lista las preguntas que la documentación no respondió
command-admin-calibrate = Previsualiza una confianza ajustada a los votos y las revisiones
command-admin-review = Muestra la respuesta que más lleva esperando revisión
command-admin-pause = Deja de responder en este servidor
command-admin-resume = Vuelve a responder
command-admin-set = Cambia un ajuste de este servidor
command-admin-answers = Gestiona las respuestas del equipo
command-answers-list = Lista las respuestas que el equipo ha confirmado o escrito
command-answers-remove = Elimina una respuesta del equipo
command-admin-setup = Elige el canal de revisión, el rol del equipo y los foros, y comprueba mis permisos
command-answer = Añade o edita una respuesta del equipo (solo para el equipo)
command-answer-add = Escribe una respuesta del equipo a una pregunta
command-answer-edit = Cambia una respuesta del equipo o su pregunta
command-set-solved = Elige la etiqueta que «Esto lo resolvió» pone en un foro
command-set-threshold = Fija la confianza por debajo de la cual no se responde
command-set-review = Elige el canal donde el equipo revisa las respuestas
command-set-staff = Elige el rol que revisa las respuestas y recibe los avisos
command-set-forum = Elige si se responde a las nuevas publicaciones de un foro
command-set-channel = Limita dónde se puede preguntar. Sin canales en la lista, en cualquiera
command-set-role = Limita quién puede preguntar. Sin roles en la lista, todo el mundo
menu-ask = Preguntar a la documentación
menu-review = Revisar esta respuesta
menu-verify = Verificar con la documentación
option-question = Lo que quieres saber
option-attachment = Un registro, un archivo de configuración o una captura de pantalla
option-solved-tag = El nombre de una de sus etiquetas. Omítelo para no poner ninguna
option-claim = La afirmación que quieres comprobar
option-query = Las palabras que quieres buscar
option-private = Mostrarte la respuesta solo a ti
option-days = Cuántos días abarcar (30 si se omite)
option-undo = Volver a la calibración anterior
option-threshold = De 0 a 1. Omítelo para usar el del operador
option-review-channel = Un canal que solo lea el equipo. Omítelo para desactivar las revisiones
option-staff-role = Omítelo para que solo revisen los administradores, sin avisos
option-forum = El foro
option-answer-posts = Si se responde a sus nuevas publicaciones
option-channel = El canal, con sus hilos
option-role = El rol
option-listed = True lo añade a la lista y False lo quita
option-staff-answer = Escribe parte de su pregunta y elígela de la lista

## Answers, verdicts and search results

echo-asked = { $name } preguntó
echo-followed-up = { $name } siguió preguntando
echo-searched = { $name } buscó
echo-claimed = { $name } pidió comprobar esta afirmación
echo-message = De un mensaje de { $name }
label-measured = { $level } ({ $percent } %)
label-no-verdict = Sin veredicto
heading-sources = Fuentes
heading-near = Estas secciones pueden ayudar
heading-evidence = Evidencia
heading-related = Pasaje relacionado
heading-contact = Más ayuda
heading-disclaimer = Aviso
notice-budget-spent = Se ha agotado el cupo de hoy del modelo de lenguaje, así que esta respuesta es una cita de la documentación.
answer-shortened = *Respuesta acortada. El resto está en las fuentes.*
statement-supported = Parece respaldada
statement-contradicted = Parece desmentida
statement-not-covered = No consta
search-footer = Resultados de búsqueda: las secciones más cercanas, que quizá no contengan la respuesta
search-nothing = Ninguna sección coincide con esta búsqueda.
list-more = … y { $count } más

## Conversation

talk-greeting = ¡Hola! Hazme una pregunta, con el mensaje de error si lo hay, y buscaré la respuesta en la documentación.
talk-thanks = ¡De nada!
talk-capabilities = Respondo preguntas con la documentación de esta comunidad, muestro mis fuentes y aviso cuando no estoy seguro. Describe tu problema y añade los registros o la configuración que tengas.
talk-failure = Vaya, lo siento. Cuéntame qué has probado y qué ha pasado, con el mensaje de error si lo hay.
talk-acknowledgement = Vuelve a preguntar cuando quieras.
notice-another-attempt = Siento que no haya funcionado. Aquí va otro intento, sin lo que ya has probado.
notice-ask-a-human = Si esto no te ayuda, pulsa «Preguntar a una persona».
notice-screenshot = Aquí no puedo leer capturas de pantalla. Pega el texto o adjúntalo como archivo.
notice-attachment-unread = No he podido leer { $name }. Leo hasta { $count } adjuntos: archivos de texto de hasta { $megabytes } MB, como registros y configuración.
mentioned-role = Has mencionado mi rol, así que Discord no me muestra tu mensaje. Mencióname a mí, { $bot }, o usa `/ask`.
question-deleted = Esta pregunta se ha eliminado.
solved = ¡Me alegro de que haya servido! He marcado esta publicación como resuelta.
solved-untagged = ¡Me alegro de que haya servido! Gracias por avisar.
solved-no-permission = ¡Me alegro de que haya servido! No he podido poner la etiqueta, así que ponla tú, por favor. Un administrador puede ver el motivo con `/admin setup`.
refused-not-your-post = Solo quien abrió esta publicación, o el equipo, puede marcarla como resuelta.
chat-opening = Haz una pregunta sobre la documentación. Ctrl-D termina la conversación.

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
refused-guild-too-fast = Este servidor pregunta más de lo que puedo atender. Inténtalo de nuevo en { $seconds ->
        [one] 1 segundo
       *[other] { $seconds } segundos
    }.
refused-not-served = Lo siento, no estoy configurado para responder aquí. Quien gestiona este bot puede añadir este servidor o canal.
refused-paused = Un administrador me ha puesto en pausa en este servidor. Inténtalo más tarde.
refused-channel = No respondo en este canal. Pregunta en { $channels }.
refused-role = En este servidor solo respondo a miembros con ciertos roles. Un administrador puede decirte cuáles.
refused-bot-message = Ese mensaje es de un bot. Elige uno escrito por una persona.
refused-gone = Ya no tengo esa pregunta. Puedes volver a hacerla.
refused-not-staff = Solo el equipo puede hacer esto.
refused-no-reviewers = Este servidor no tiene canal de revisión, así que pregunta directamente a un moderador.
refused-no-answer = No hay texto de respuesta. Usa **Corregir** y escribe una.
refused-settled = El equipo ya ha revisado esta respuesta.
refused-not-an-answer = Eso no es una de mis respuestas.
refused-no-such-answer = Aquí no existe esa respuesta del equipo. Elige una de las sugerencias.
refused-no-question = Una respuesta del equipo necesita la pregunta a la que responde.
refused-no-such-tag = Ese foro no tiene esa etiqueta. Sus etiquetas son: { $tags }
refused-threshold = El umbral debe estar entre 0 y 1, por ejemplo 0,7.
refused-everyone = El rol del equipo no puede ser el que tiene todo el mundo.
refused-cannot-post = No puedo publicar en ese canal. Dame allí los permisos Ver canal, Enviar mensajes e Insertar enlaces, e inténtalo de nuevo.
refused-no-intent = No puedo leer las publicaciones de los foros. Quien gestiona este bot debe activar el intent Message Content y poner `discord.message_content = true`.
refused-calibrating = Ya hay una calibración en curso. Espera a que termine.
refused-shared-collection = Otro servidor usa los mismos documentos y también se vería afectado. Quien gestiona este bot puede usar `footnote calibrate --from-feedback`.
refused-nothing-to-undo = No hay ninguna calibración por valoraciones que deshacer.
fault = Algo ha fallado por mi parte, así que inténtalo más tarde (referencia `{ $reference }`).
fault-timeout = He tardado demasiado, así que inténtalo más tarde (referencia `{ $reference }`).
fault-server = El servicio de búsqueda del que dependo no responde, así que inténtalo más tarde (referencia `{ $reference }`).
fault-ledger = Algo ha fallado en mis registros, así que inténtalo más tarde (referencia `{ $reference }`).
fault-permission = Me falta un permiso para responder en ese canal, así que usa `/ask` allí o avisa a un administrador (referencia `{ $reference }`).
fault-empty-index = Aún no tengo documentos, así que un administrador debe ejecutar `/admin reload` (referencia `{ $reference }`).
fault-reload = La recarga ha fallado y sigo respondiendo con los documentos anteriores; la causa está en el registro (referencia `{ $reference }`).

alert-source-failed = ⚠️ No se ha podido actualizar la fuente { $name }, así que las respuestas usan lo último que se leyó de ella. La causa está en `/admin status`.
alert-source-recovered = ✅ La fuente { $name } vuelve a estar al día.
alert-llm-failed = ⚠️ El modelo de lenguaje no responde, así que por ahora las respuestas son citas de la documentación.
alert-llm-recovered = ✅ El modelo de lenguaje vuelve a responder.
alert-embeddings-failed = ⚠️ El servidor de embeddings no responde, así que por ahora no se pueden contestar preguntas.
alert-embeddings-recovered = ✅ El servidor de embeddings vuelve a responder.
alert-storage-failed = ⚠️ Por ahora no puedo guardar registros, así que las respuestas no llevan botones. La causa está en `/admin status`.
alert-storage-recovered = ✅ Vuelvo a guardar registros.
alert-rerank-failed = ⚠️ El servidor de reordenación no responde, así que por ahora no se pueden citar respuestas.
alert-rerank-recovered = ✅ El servidor de reordenación vuelve a responder.

## /admin

heading-problems = Problemas
heading-models = Modelos
heading-deciding = Confianza
reload-title = Recarga terminada
reload-summary =
    Páginas añadidas: { $added }; modificadas: { $changed }; eliminadas: { $removed }; omitidas: { $skipped }; sin cambios: { $unchanged }.
    Pasajes en el índice: { $passages }; recién vectorizados: { $embedded }.
reload-rebuilt = Se ha reconstruido el índice: { $reason }
reload-warnings = Avisos
reload-added = Añadidas
reload-changed = Modificadas
reload-removed = Eliminadas
reload-skipped = Omitidas
status-title = Estado
status-index =
    Colección: { $collection }
    Páginas: { $pages }
    Pasajes: { $passages }
    Última indexación: { $indexed }
    Preguntas en espera: { $waiting }
    Revisiones pendientes: { $reviews }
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
status-budget = Llamadas al LLM hoy: { $calls } de { $budget }
setup-title = Configuración inicial
setup-opening = Elige en los menús de abajo. Cada elección se aplica al instante.
setup-here = Este canal
setup-review = 1. Canal de revisión
setup-staff = 2. Rol del equipo
setup-forums = 3. Foros
setup-review-hint = Elige un canal que solo lea el equipo. Allí irán las respuestas dudosas.
setup-staff-hint = Elige el rol que revisa las respuestas. Sin él, solo lo hacen los administradores.
setup-forums-hint = Elige los foros, si los hay, en los que debo responder a las nuevas publicaciones.
setup-ready = ✅ { $place }
setup-missing = ⚠️ { $place }: dame allí { $permissions }.
setup-unpingable = ⚠️ { $place }: no puedo mencionarlo. Haz que el rol se pueda mencionar o dame el permiso Mencionar @everyone en el canal de revisión.
setup-gone = ⚠️ { $place } se ha eliminado, así que elige otro.
settings-title = Ajustes
settings-list =
    Estado: { $state }
    Umbral: { $threshold }
    Canal de revisión: { $review }
    Rol del equipo: { $staff }
    Foros: { $forums }
    Canales: { $channels }
    Roles: { $roles }
settings-answering = respondiendo
settings-paused = en pausa
settings-all = todos

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Útil
button-not-helpful = No es útil
button-why = ¿Por qué esta etiqueta?
button-human = Preguntar a una persona
button-search = Buscar en la documentación
button-follow-up = Seguir preguntando
button-solved = Esto lo resolvió
button-confirm = Confirmar
button-correct = Corregir
button-retract = Retirar
button-dismiss = Descartar
button-next = Revisar la siguiente
button-apply = Aplicar
form-follow-up = Tu siguiente pregunta
form-question = Guardarla como respuesta a esta pregunta
form-question-hint = Redáctala para todos, sin datos personales. Déjala vacía para no guardar nada.
form-staff-answer = Respuesta del equipo
form-staff-question = La pregunta, redactada para todos
form-answer = La respuesta correcta
voted-helpful = ¡Gracias! Tu voto es ahora **útil**.
voted-not-helpful = Gracias por avisar. Tu voto es ahora **no es útil**.
human-sent = Se lo he pasado al equipo. Su decisión aparecerá aquí.
human-sent-privately = He pasado tu pregunta al equipo, sin tu nombre. Te enviaré su decisión por mensaje directo; si los tienes cerrados, vuelve a pulsar **Preguntar a una persona** más tarde.
human-waiting = El equipo ya tiene esta pregunta y aún no la ha visto.

## Reviews

cause-low = Confianza baja
cause-voted-down = Valorada como no útil
cause-human = Alguien ha pedido una persona
cause-page-changed = Ha cambiado una página en la que se basa esta respuesta
cause-chosen = Revisar esta respuesta
heading-question = Pregunta
heading-message = Mensaje
heading-changed = Páginas modificadas
review-greeting = Las respuestas que haya que revisar llegarán a este canal, con sus preguntas. Comprueba que solo el equipo pueda leerlo.
review-private = Preguntada en privado y enviada aquí por quien la hizo.
review-no-answer = *No hay respuesta. Usa **Corregir** para escribir una.*
review-none = No hay nada pendiente de revisión.
review-unrecorded = No tengo registro de esta respuesta, pero aún puedes corregirla o retirarla.
digest-title = { $count ->
        [one] 1 respuesta más espera
       *[other] { $count } respuestas más esperan
    } revisión
ruled-saved = Hecho.
ruled-kept = Hecho. Quien pregunte esto a partir de ahora recibirá la respuesta del equipo.
ruled-untold = Tu decisión está guardada, pero no he podido mostrársela a quien preguntó: quizá se borró la respuesta o tiene cerrados los mensajes directos.
ruled-locked = Tu decisión está guardada, pero el hilo está bloqueado, así que allí la respuesta no ha cambiado. He avisado directamente a quien preguntó.
card-confirmed = Confirmada por { $name }. { $link }
card-corrected = Corregida por { $name }. { $link }
card-retracted = Retirada por { $name }. { $link }
card-dismissed = Descartada por { $name }. { $link }
card-closed = Esta revisión está cerrada.
card-erased = Lo que había aquí se ha borrado.
outcome-confirmed = El equipo ha revisado esta respuesta y la ha confirmado.
outcome-corrected = El equipo ha escrito una respuesta en lugar de la mía.
outcome-retracted = El equipo ha retirado esta respuesta. No te fíes de ella.
outcome-dismissed = El equipo lo ha visto y lo ha cerrado, sin confirmar ni cambiar la respuesta.
label-confirmed = ✔ Confirmada por el equipo
label-corrected = ✔ Corregida por el equipo
label-retracted = Retirada por el equipo
label-dismissed = Cerrada por el equipo

## Staff answers

label-staff = ✔ Respuesta del equipo
label-staff-similar = Respuesta del equipo a una pregunta parecida
source-staff = Respuesta del equipo a «{ $question }»
staff-were-asked = A la pregunta «{ $question }», el equipo respondió:
reason-staff-same = El equipo ha confirmado o escrito la respuesta a esta misma pregunta.
reason-staff-similar = La documentación no dio una respuesta clara, pero el equipo ha respondido a una pregunta parecida. Comprueba que sirve para la tuya.
answers-title = Respuestas del equipo
answers-none = Aún no hay ninguna. Confirma o corrige una respuesta para añadirla.
answers-active = `{ $id }` { $question }
answers-suspended = `{ $id }` { $question } (suspendida: ha cambiado una página)
answers-removed = Se ha eliminado la respuesta del equipo.

## Statistics, gaps and calibration. The chart can show only Latin-1 letters.

stats-title = Preguntas { $days ->
        [one] de hoy
       *[other] de los últimos { $days } días
    }
stats-none = Nadie ha preguntado nada en este periodo.
stats-summary =
    Preguntas: { $questions }
    Personas: { $people }
    Con respuesta del equipo: { $staff }
    Publicaciones sin responder: { $silent }
    Sin respuesta: { $fallback } %
    Tiempo de respuesta: { $median } s de mediana, { $slow } s en el percentil 95
stats-share = { $name }: { $count } ({ $share } %)
stats-share-judged = { $name }: { $count } ({ $share } %), útil en el { $helpful } % de { $judged } valoradas
heading-levels = Respuestas de la documentación
heading-thresholds = Respuestas que habría mostrado cada umbral (ahora { $threshold })
chart-title = Respuestas por día (UTC)
gaps-title = Sin respuesta { $days ->
        [one] hoy
       *[other] en los últimos { $days } días
    }
gaps-counts = { $people ->
        [one] 1 persona
       *[other] { $people } personas
    }, { $times ->
        [one] 1 vez
       *[other] { $times } veces
    }
gaps-footer = Temas en total: { $count }. El archivo tiene todas sus formulaciones.
gaps-none = Ninguna pregunta pública se quedó sin respuesta en este periodo.
calibrate-title = Calibración por valoraciones
calibrate-figures =
    Respuestas valoradas: { $answers }, de las que el equipo revisó { $ruled }. Consideradas correctas: { $right } %.
    Confianza media: { $before } % sin las valoraciones, { $after } % con ellas.
    Error (puntuación de Brier, con validación cruzada): { $error_before } sin ellas, { $error_after } con ellas.
calibrate-similarity = El criterio de similitud no tiene nada que ajustar. Para aprender de las valoraciones hace falta `policy = "calibrated"`.
calibrate-too-little = Aún hay pocas valoraciones. Hacen falta 20 revisiones del equipo o 25 votos de varias personas; respuestas valoradas hasta ahora: { $answers }.
calibrate-no-better = El nuevo ajuste no es mejor, así que no cambia nada.
calibrate-already = Este ajuste ya está en uso.
calibrate-better = El nuevo ajuste es mejor. Esto es una vista previa y aún no ha cambiado nada.
calibrate-stale = Han llegado más valoraciones desde tu vista previa, así que aquí tienes otra.
calibrate-applied = El nuevo ajuste ya se está usando.
calibrate-undone = La calibración ha vuelto a como estaba antes del último cambio.
calibrate-undo-here = Para volver atrás, usa `/admin calibrate undo:True`.
calibrate-how-to-apply = Para usarlo, ejecuta esto de nuevo con --apply.
calibrate-how-to-undo = Para volver atrás, ejecuta `footnote calibrate --undo`.

## /help and /forget

help-title = Respuestas de la documentación
help-commands =
    Respondo con los documentos de esta comunidad, muestro mis fuentes y aviso cuando no estoy seguro.

    `/ask` responde a una pregunta. También puedes mencionarme o elegir **Aplicaciones › Preguntar a la documentación** en un mensaje.
    `/verify` comprueba una afirmación, igual que **Aplicaciones › Verificar con la documentación**.
    `/search` muestra las secciones más cercanas.
    `/forget` borra tus preguntas y votos.

    Añade `private: True` para que solo tú veas la respuesta. Con los botones de una respuesta puedes votar, seguir preguntando, ver el porqué de su etiqueta o preguntar a una persona.
heading-labels = Qué significan las etiquetas
help-high = muy probablemente correcta.
help-medium = probablemente correcta.
help-low = puede ser incorrecta, así que comprueba las fuentes.
help-none = no he encontrado nada lo bastante claro y no voy a adivinar.
help-staff = el equipo de aquí la ha confirmado o escrito.
heading-your-data = Tus datos
help-privacy = Las preguntas se guardan cifradas durante { $days ->
        [one] 1 día
       *[other] { $days } días
    }. El equipo puede ver las públicas, y una privada solo si se la envías.
help-notice = {""}[Aviso de privacidad]({ $link })
forgotten = Tus datos se han borrado (preguntas: { $questions }, votos: { $votes }). Los mensajes que ya están en un canal siguen ahí hasta que un moderador los elimine.

command-set-threads = Aprende de los hilos resueltos de un foro, también de los antiguos
option-source-tag = La etiqueta de sus hilos resueltos. Omítela para dejar de usarlos y borrar lo guardado
command-admin-backtest = Repite los últimos hilos resueltos y mide cuántas respuestas son correctas
option-threads = Cuántos hilos repetir. 100 si se omite
option-max-error = El porcentaje de respuestas que pueden ser erróneas. 10 si se omite
settings-source = Aprende de los hilos resueltos de { $forum }
settings-source-closed = ⚠️ Los hilos de { $forum } no se usan: no puedo confirmar que puedan leerlos todos los que pueden preguntar, incluidos el equipo y los administradores. Abre el foro o limita quién pregunta con `/admin set role`.
status-threads = Hilos resueltos de los foros: { $threads }
gaps-drafts = ↳ señala un hilo que la responde, y drafts.txt tiene un párrafo que revisar para cada una.
button-start = Empezar
backtest-title = Prueba retrospectiva
backtest-plan = Hilos resueltos por repetir: { $left } de { $cases }. Harán falta unas { $usual } llamadas al modelo de lenguaje, y { $most } como máximo.
backtest-plan-docs = Secciones de las que inventar una consulta: { $left } de { $cases }. Harán falta unas { $usual } llamadas al modelo de lenguaje, y { $most } como máximo.
backtest-budget = Llamadas que quedan en el presupuesto de hoy, compartido con quienes preguntan: { $calls }. Se detiene antes de agotarlas y puede continuar después.
backtest-judge-same = El juez es { $model }, el modelo del propio operador, que también escribe las respuestas y puede ser indulgente con ellas. El operador puede indicar otro en `llm.judge_model`.
backtest-judge-other = El juez es { $model }, un modelo del servidor del propio operador. Ninguna persona ha revisado sus notas.
backtest-progress = Repitiendo: { $done } de { $left }. Si se detiene, usa `/admin backtest` otra vez para continuar.
backtest-answered = Se habrían respondido: { $count } de { $of } ({ $percent } %), con un intervalo del 95 % de { $low } a { $high } %.
backtest-right = Correctas, de esas respuestas: { $count } de { $of } ({ $percent } %; { $low } a { $high } %)
backtest-level = - { $level }: { $count } de { $of } ({ $percent } %; { $low } a { $high } %)
backtest-partly = Correctas en parte, que cuentan como no correctas: { $count } de { $of } ({ $percent } %; { $low } a { $high } %)
backtest-from-threads = Solo de hilos anteriores: { $count } de { $of } ({ $percent } %; { $low } a { $high } %)
backtest-threshold = Un umbral de { $threshold } mantiene los errores por debajo del { $error } % con un 95 % de confianza, y responde { $count } de { $of } ({ $percent } %; { $low } a { $high } %)
backtest-no-threshold = No se puede demostrar que algún umbral mantenga los errores por debajo del { $error } % con un 95 % de confianza. Hacen falta al menos { $needed } respuestas correctas, y más por cada errónea. Repite más hilos o admite más error.
backtest-refit-better = Una confianza ajustada a estos casos los predice mejor que la actual.
backtest-applied = La colección ya está calibrada con este resultado.
backtest-apply-flag = Ejecútalo de nuevo con --apply para calibrar la colección. No llama a ningún modelo.
backtest-operator-only = Otro servidor usa los mismos documentos, así que solo quien gestiona este bot puede aplicarlo, con `footnote backtest --guild { $guild } --apply`.
backtest-overruled = Un umbral fijado en la configuración o con `/admin set threshold` prevalece sobre este.
backtest-report-only = Es solo un informe y no cambia nada: las consultas inventadas no predicen la tasa de error de las reales con más fiabilidad que la calibración incluida. Calibra con `footnote backtest` cuando tengas hilos resueltos.
backtest-unfinished = Sin terminar y sin contar: { $count }. Ejecútala de nuevo para continuar.
backtest-ended = La prueba ha terminado. Usa `/admin backtest` en el servidor para ver el informe.
backtest-given-up = Omitidos porque el modelo de lenguaje falló tres veces con ellos: { $count }.
backtest-over-budget = Se ha detenido porque quedan muy pocas llamadas en el presupuesto de hoy.
backtest-llm-failed = Se ha detenido porque el modelo de lenguaje sigue fallando. La causa está en el registro.
backtest-worst = Entre las peores respuestas
refused-backtest-no-llm = Hace falta un modelo de lenguaje que juzgue las respuestas. Quien gestiona este bot puede indicarlo en `llm.url` y `llm.model`.
refused-backtest-no-threads = No hay hilos resueltos que repetir. Proceden de una fuente `github`, una vez indexada, o de un foro indicado con `/admin set threads`, para el que la línea de órdenes necesita `--guild`. Sin historial, prueba `footnote calibrate --from-docs`.
refused-backtest-no-sections = Los documentos no tienen ninguna sección lo bastante larga para inventar una consulta.
refused-backtest-running = Esta prueba ya está en marcha.
