# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

fallback = Não encontrei uma resposta clara para esta pergunta na documentação. Você pode dar mais detalhes? Também é possível pesquisar diretamente [na documentação]({ $link }).
fallback-without-link = Não encontrei uma resposta clara para esta pergunta na documentação. Você pode dar mais detalhes?
contact = Se ainda precisar de ajuda, fale com um moderador ou alguém da equipe.
disclaimer = {""}

level-high = Confiança alta
level-medium = Confiança média
level-low = Confiança baixa
level-none = Sem resposta
warning-low = Esta resposta pode estar errada ou incompleta. Confira as fontes antes de confiar nela.
notice-llm-failed = O modelo de linguagem não conseguiu escrever uma resposta, então esta é uma citação da documentação.
notice-llm-down = O modelo de linguagem não está respondendo, então só pude procurar um trecho para citar. A resposta ainda pode estar na documentação.
notice-trimmed = Parte desta resposta foi removida, porque a documentação não a sustenta.
notice-llm-unfounded = A resposta do modelo de linguagem não tinha respaldo na documentação, então esta é uma citação dela.

reason-no-passages = Nada na documentação corresponde a isso.
reason-refusal = O modelo de linguagem não encontrou resposta nas seções mais próximas.
reason-uncited = A resposta não cita nenhuma seção.
reason-similarity-high = Uma seção é muito parecida com a pergunta ({ $score }).
reason-similarity-medium = As seções mais próximas são razoavelmente parecidas com a pergunta ({ $score } em média).
reason-similarity-low = As seções mais próximas são só vagamente parecidas com a pergunta ({ $score } em média).
reason-similarity-below-threshold = A similaridade da seção mais próxima é { $score }, abaixo do limite de { $threshold }.
reason-trimmed = Uma afirmação não passou na verificação com a documentação.
reason-cut-off = O modelo de linguagem ficou sem espaço, então falta o final da resposta.
reason-close-match = Uma seção corresponde muito bem à pergunta.
reason-fair-match = As seções citadas correspondem razoavelmente à pergunta.
reason-unclear-match = As seções mais próximas têm relação com o assunto, mas talvez não respondam à pergunta.
reason-loose-match = Nenhuma seção corresponde bem à pergunta.
reason-direct-answer = O texto parece dar a resposta diretamente.
reason-no-direct-answer = O texto não parece dar a resposta diretamente.
reason-words-covered = O texto usa as palavras-chave da pergunta.
reason-words-missing = Faltam no texto palavras-chave da pergunta.
reason-stands-out = O melhor resultado se destaca dos demais.
reason-many-match = Várias seções correspondem quase igualmente, e nenhuma se destaca.
reason-unknown-words = A documentação nunca menciona { $words }.
reason-named-article = Esta é a disposição mencionada na pergunta.
reason-statements-supported = As seções citadas sustentam as afirmações da resposta.
reason-statements-doubtful = Nem todas as afirmações puderam ser confirmadas nas seções citadas.
reason-unfounded = A resposta do modelo de linguagem não passou na verificação com a documentação.
reason-clarification = A resposta depende de algo que a pergunta não informa.
reason-locally-checked = O modelo de linguagem não conseguiu verificar a própria resposta, então foi feita só uma verificação mais fraca.
reason-answers-fully = As seções citadas tratam exatamente desta pergunta.
reason-answers-partly = As seções citadas talvez respondam só a parte da pergunta.
reason-statements-inferred = Algumas afirmações foram deduzidas das seções citadas e não constam nelas.
reason-bad-record = As respostas sobre este assunto estiveram erradas com frequência.

verdict-supported = A documentação parece confirmar isso.
verdict-contradicted = A documentação parece contradizer isso.
verdict-not-covered = A documentação não parece tratar disso.
verdict-partly-covered = A documentação parece tratar só de parte disso.
verdict-withheld = As evidências não são claras o bastante para um veredito.
not-covered = Isso não quer dizer que seja falso. Você pode pesquisar [na documentação]({ $link }) por conta própria.
not-covered-without-link = Isso não quer dizer que seja falso.
warning-low-verdict = Este veredito pode estar errado. Leia as evidências antes de confiar nele.
notice-disputed = A documentação parece se contradizer aqui, então os dois trechos são mostrados.

reason-says-so = O texto citado diz o mesmo.
reason-says-otherwise = O texto citado diz outra coisa.
reason-leans = O texto citado aponta nessa direção, mas talvez não diga isso explicitamente.
reason-number-differs = A afirmação diz { $claimed }, e a documentação diz { $documented }.
reason-literal-absent = As seções mais próximas nunca mencionam “{ $literal }”.
reason-says-neither = Nenhuma seção encontrada diz isso nem o contrário.
reason-unclear = O texto mais próximo tem relação com o assunto, mas não resolve a questão.
reason-judged = O modelo de linguagem decidiu isso, com uma citação que foi encontrada na documentação.
reason-unchecked = Não verificada: só as primeiras { $limit } afirmações são verificadas.
reason-similar = A similaridade com a documentação é { $score }, e o limite é { $threshold }.

notice-threads-only = Esta resposta vem de tópicos resolvidos de outros membros, não da documentação.
reason-threads-only = Só tópicos resolvidos sustentam esta resposta, e eles podem estar errados ou desatualizados.
dateline-thread = tópico resolvido, { $month }
dateline-release-notes = notas de versão, { $month }
dateline-staff-answer = resposta da equipe, { $month }
dateline-month = { $month ->
    [1] janeiro
    [2] fevereiro
    [3] março
    [4] abril
    [5] maio
    [6] junho
    [7] julho
    [8] agosto
    [9] setembro
    [10] outubro
    [11] novembro
   *[12] dezembro
  } de { $year }
