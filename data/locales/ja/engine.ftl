# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

fallback = この質問への明確な答えはドキュメントに見つかりませんでした。もう少し詳しく教えていただけますか？[ドキュメント]({ $link })を直接検索することもできます。
fallback-without-link = この質問への明確な答えはドキュメントに見つかりませんでした。もう少し詳しく教えていただけますか？
contact = 解決しない場合は、モデレーターかスタッフにお問い合わせください。
disclaimer = {""}

level-high = 確信度：高
level-medium = 確信度：中
level-low = 確信度：低
level-none = 回答なし
warning-low = この回答は誤っているか、不完全な可能性があります。参考にする前に出典をご確認ください。
notice-llm-failed = 言語モデルが回答を作成できなかったため、ドキュメントから引用しています。
notice-llm-down = 言語モデルが応答しないため、引用できる文章を探すことしかできませんでした。ドキュメントに答えが載っている可能性はあります。
notice-trimmed = ドキュメントに裏付けがないため、回答の一部を削除しました。
notice-llm-unfounded = 言語モデルの回答にはドキュメントの裏付けがなかったため、ドキュメントから引用しています。

reason-no-passages = ドキュメントに該当する内容がありません。
reason-refusal = 言語モデルは、最も近いセクションから答えを見つけられませんでした。
reason-uncited = 回答はどのセクションも引用していません。
reason-similarity-high = 質問と非常によく似たセクションがあります（{ $score }）。
reason-similarity-medium = 最も近いセクションは質問とある程度似ています（平均 { $score }）。
reason-similarity-low = 最も近いセクションでも質問とあまり似ていません（平均 { $score }）。
reason-similarity-below-threshold = 最も近いセクションの類似度は { $score } で、しきい値の { $threshold } を下回っています。
reason-trimmed = ドキュメントとの照合を通らなかった記述がありました。
reason-cut-off = 言語モデルの出力が上限に達したため、回答の末尾が欠けています。
reason-close-match = 質問によく一致するセクションがあります。
reason-fair-match = 引用したセクションは質問とおおむね一致しています。
reason-unclear-match = 最も近いセクションは関連していますが、答えにはならないかもしれません。
reason-loose-match = 質問によく一致するセクションがありません。
reason-direct-answer = 本文に答えが直接書かれているようです。
reason-no-direct-answer = 本文に答えは直接書かれていないようです。
reason-words-covered = 本文に質問のキーワードが含まれています。
reason-words-missing = 質問のキーワードのうち、本文に含まれていないものがあります。
reason-stands-out = 最上位の結果が、ほかより際立ってよく一致しています。
reason-many-match = 複数のセクションが同程度に一致しており、際立ったものがありません。
reason-unknown-words = ドキュメントには { $words } についての記載がありません。
reason-named-article = 質問で指定された条項です。
reason-statements-supported = 回答の記述は、引用したセクションで裏付けられています。
reason-statements-doubtful = 引用したセクションでは確認できない記述がありました。
reason-unfounded = 言語モデルの回答は、ドキュメントとの照合を通りませんでした。
reason-clarification = 答えは、質問に書かれていない条件によって変わります。
reason-locally-checked = 言語モデルが回答を検証できなかったため、簡易的な確認のみ行いました。
reason-answers-fully = 引用したセクションは、まさにこの質問を扱っています。
reason-answers-partly = 引用したセクションは、質問の一部にしか答えていない可能性があります。
reason-statements-inferred = 一部の記述は引用したセクションからの推測で、明記されてはいません。
reason-bad-record = この話題の回答は、これまで誤りが多くありました。

verdict-supported = ドキュメントはこの内容を裏付けているようです。
verdict-contradicted = ドキュメントはこの内容と矛盾しているようです。
verdict-not-covered = ドキュメントにはこの内容の記載がないようです。
verdict-partly-covered = ドキュメントにはこの内容の一部しか記載がないようです。
verdict-withheld = 根拠が不明確なため、判定できません。
not-covered = 誤りだという意味ではありません。ご自身で[ドキュメント]({ $link })を検索することもできます。
not-covered-without-link = 誤りだという意味ではありません。
warning-low-verdict = この判定は誤っている可能性があります。参考にする前に根拠をお読みください。
notice-disputed = ドキュメント内で記述が食い違っているようですので、両方の箇所を表示しています。

reason-says-so = 引用文にも同じことが書かれています。
reason-says-otherwise = 引用文には異なることが書かれています。
reason-leans = 引用文はそれを示唆していますが、明言はしていないかもしれません。
reason-number-differs = 主張では { $claimed } ですが、ドキュメントでは { $documented } です。
reason-literal-absent = 最も近いセクションには「{ $literal }」の記載がありません。
reason-says-neither = 見つかったセクションには、これを肯定する記述も否定する記述もありません。
reason-unclear = 最も近い文章は関連していますが、決め手にはなりません。
reason-judged = ドキュメント内で確認できた引用をもとに、言語モデルが判定しました。
reason-unchecked = 未検証です。検証するのは最初の { $limit } 件の記述のみです。
reason-similar = ドキュメントとの類似度は { $score } で、しきい値は { $threshold } です。

notice-threads-only = この回答はドキュメントではなく、他のメンバーの解決済みスレッドに基づいています。
reason-threads-only = この回答の根拠は解決済みスレッドのみで、誤りや古い情報を含む可能性があります。
dateline-thread = 解決済みスレッド、{ $month }
dateline-release-notes = リリースノート、{ $month }
dateline-staff-answer = スタッフの回答、{ $month }
dateline-month = { $year }年{ $month }月
