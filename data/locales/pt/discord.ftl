# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = Faça uma pergunta e receba uma resposta da documentação, com as fontes
command-verify = Verifique uma afirmação na documentação
command-search = Liste as seções da documentação que melhor correspondem a uma pesquisa
command-help = Entenda os comandos e o que os rótulos significam
command-forget = Apague suas perguntas e votos armazenados, em todos os servidores
menu-ask = Perguntar à documentação
menu-verify = Verificar na documentação
option-question = O que você quer saber
option-attachment = Um log, um arquivo de configuração ou uma captura de tela
option-claim = A afirmação a verificar
option-query = As palavras a pesquisar
option-private = Mostrar a resposta só para você

## Answers, verdicts and search results

echo-asked = { $name } perguntou
echo-followed-up = { $name } continuou a conversa
echo-searched = { $name } pesquisou
echo-claimed = { $name } pediu para verificar esta afirmação
echo-message = De uma mensagem de { $name }
label-measured = { $level } ({ $percent }%)
label-no-verdict = Sem veredito
heading-sources = Fontes
heading-near = Estas seções podem ajudar
heading-evidence = Evidências
heading-related = Trecho relacionado
heading-contact = Mais ajuda
heading-disclaimer = Aviso
notice-budget-spent = A cota de hoje do modelo de linguagem acabou, então esta resposta é uma citação da documentação.
answer-shortened = *Resposta encurtada para caber. O resto está nas fontes.*
statement-supported = Parece confirmada
statement-contradicted = Parece desmentida
statement-not-covered = Não consta
search-footer = Resultados da pesquisa: as seções mais próximas, que podem não conter uma resposta
search-nothing = Nenhuma seção corresponde a esta pesquisa.
list-more = … e mais { $count }

## Conversation

talk-greeting = Olá! Faça uma pergunta, com a mensagem de erro se houver, e eu procuro a resposta na documentação.
talk-thanks = De nada!
talk-capabilities = Respondo a perguntas com base na documentação desta comunidade, mostro minhas fontes e aviso quando não tenho certeza. Descreva seu problema e inclua logs ou configurações, se tiver.
talk-failure = Que pena. Conte o que você tentou e o que aconteceu, com a mensagem de erro se houver.
talk-acknowledgement = Pergunte de novo quando quiser.
notice-another-attempt = Pena que não funcionou. Aqui vai outra tentativa, sem o que você já testou.
notice-ask-a-human = Se isso não ajudar, clique em “Perguntar a uma pessoa”.
notice-screenshot = Não consigo ler capturas de tela aqui. Cole o texto ou anexe-o como arquivo.
notice-attachment-unread = Não consegui ler { $name }. Leio até { $count } anexos: arquivos de texto de até { $megabytes } MB, como logs e configurações.
mentioned-role = Você mencionou meu cargo, então o Discord não me mostra sua mensagem. Mencione a mim, { $bot }, ou use `/ask`.
question-deleted = Esta pergunta foi excluída.
solved = Que bom que ajudou! Marquei esta postagem como resolvida.
solved-untagged = Que bom que ajudou! Obrigado por avisar.
solved-no-permission = Que bom que ajudou! Não consegui aplicar a tag, então aplique você, por favor. Um administrador pode ver o motivo com `/admin setup`.
refused-not-your-post = Só quem criou esta postagem, ou a equipe, pode marcá-la como resolvida.
chat-opening = Faça uma pergunta sobre a documentação. Ctrl-D encerra a conversa.

## When there is no result

refused-empty = Não há nenhum texto. Escreva uma pergunta ou uma afirmação e tente de novo.
refused-too-long = O texto tem { $chars } caracteres, e o limite é { $limit }. Encurte-o, por favor.
refused-too-fast = Você está perguntando rápido demais. Aguarde { $seconds ->
        [one] { $seconds } segundo
       *[other] { $seconds } segundos
    } e tente de novo.
refused-busy = Estou ocupado com outras perguntas agora. Tente de novo em instantes.
refused-dm = Este comando só funciona em um servidor, não em mensagens diretas.
refused-not-admin = Só administradores podem usar este comando: ele exige a permissão Gerenciar servidor.
refused-stopping = Fui desligado antes de terminar. Tente de novo quando eu voltar.
refused-unknown-command = Não conheço esse comando nesse formato. Reinicie o Discord para atualizar a lista de comandos.
refused-guild-too-fast = Este servidor está perguntando mais do que consigo atender. Tente de novo em { $seconds ->
        [one] { $seconds } segundo
       *[other] { $seconds } segundos
    }.
refused-not-served = Desculpe, não fui configurado para responder aqui. Quem mantém este bot pode adicionar este servidor ou canal.
refused-paused = Um administrador me pausou neste servidor. Tente de novo mais tarde.
refused-channel = Não respondo neste canal. Pergunte em { $channels }.
refused-role = Neste servidor, só respondo a membros com certos cargos. Um administrador pode dizer quais.
refused-bot-message = Essa mensagem é de um bot. Escolha uma escrita por uma pessoa.
refused-gone = Não tenho mais essa pergunta. Fique à vontade para fazê-la de novo.
refused-not-staff = Só a equipe pode fazer isso.
refused-no-reviewers = Este servidor não tem canal de revisão, então fale diretamente com um moderador.
refused-settled = A equipe já decidiu sobre esta resposta.
fault = Algo deu errado do meu lado, então tente de novo mais tarde (referência `{ $reference }`).
fault-timeout = Demorei demais, então tente de novo mais tarde (referência `{ $reference }`).
fault-server = O serviço de pesquisa de que dependo não está respondendo, então tente de novo mais tarde (referência `{ $reference }`).
fault-ledger = Algo deu errado com meus registros, então tente de novo mais tarde (referência `{ $reference }`).
fault-permission = Falta uma permissão para eu responder naquele canal, então use `/ask` lá ou avise um administrador (referência `{ $reference }`).
fault-empty-index = Ainda não tenho documentos, então um administrador precisa executar `/admin reload` (referência `{ $reference }`).

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = Útil
button-not-helpful = Não foi útil
button-why = Por que este rótulo?
button-human = Perguntar a uma pessoa
button-search = Pesquisar na documentação
button-follow-up = Continuar perguntando
button-solved = Isso resolveu
form-follow-up = Sua próxima pergunta
voted-helpful = Obrigado! Seu voto agora é **útil**.
voted-not-helpful = Obrigado por avisar. Seu voto agora é **não foi útil**.
human-sent = Encaminhei isto para a equipe. A decisão aparecerá aqui.
human-sent-privately = Encaminhei sua pergunta para a equipe, sem o seu nome. Enviarei a decisão por mensagem direta; se as suas estiverem fechadas, clique em **Perguntar a uma pessoa** de novo mais tarde.
human-waiting = A equipe já recebeu esta pergunta, mas ainda não a analisou.

## Reviews

outcome-confirmed = A equipe verificou esta resposta e a confirmou.
outcome-corrected = A equipe escreveu uma resposta no lugar da minha.
outcome-retracted = A equipe retirou esta resposta. Não confie nela.
outcome-dismissed = A equipe analisou o caso e o encerrou, sem confirmar nem alterar a resposta.
label-confirmed = ✔ Confirmada pela equipe
label-corrected = ✔ Corrigida pela equipe
label-retracted = Retirada pela equipe
label-dismissed = Encerrada pela equipe

## Staff answers

label-staff = ✔ Resposta da equipe
label-staff-similar = Resposta da equipe a uma pergunta parecida
source-staff = Resposta da equipe a “{ $question }”
staff-were-asked = À pergunta “{ $question }”, a equipe respondeu:
reason-staff-same = A equipe confirmou ou escreveu a resposta a esta mesma pergunta.
reason-staff-similar = A documentação não deu uma resposta clara, mas a equipe respondeu a uma pergunta parecida. Confira se serve para a sua.

## /help and /forget

help-title = Respostas da documentação
help-commands =
    Respondo com base nos documentos desta comunidade, mostro minhas fontes e aviso quando não tenho certeza.

    `/ask` responde a uma pergunta. Você também pode me mencionar ou escolher **Apps › Perguntar à documentação** em uma mensagem.
    `/verify` verifica uma afirmação, assim como **Apps › Verificar na documentação**.
    `/search` lista as seções mais próximas.
    `/forget` apaga suas perguntas e votos.

    Adicione `private: True` para que só você veja a resposta. Com os botões abaixo de uma resposta, você pode votar, continuar perguntando, ver o motivo do rótulo ou perguntar a uma pessoa.
heading-labels = O que os rótulos significam
help-high = muito provavelmente correta.
help-medium = provavelmente correta.
help-low = pode estar errada, então confira as fontes.
help-none = não encontrei nada claro o bastante e não vou chutar.
help-staff = a equipe daqui a confirmou ou escreveu.
heading-your-data = Seus dados
help-privacy = As perguntas ficam armazenadas com criptografia por { $days ->
        [one] { $days } dia
       *[other] { $days } dias
    }. A equipe pode ver as públicas, e uma privada só se você a enviar.
help-notice = {""}[Aviso de privacidade]({ $link })
forgotten = Seus dados foram apagados (perguntas: { $questions }, votos: { $votes }). As mensagens que já estão em um canal ficam lá até que um moderador as exclua.
