# Model-translated from English, and not checked by a native speaker.
# Only what an asker can read is here. The rest falls back to English.

## Descriptions may have 100 characters, and a menu entry 32.

command-ask = 質問すると、ドキュメントをもとに出典付きで回答します
command-verify = 主張をドキュメントと照らし合わせて検証します
command-search = 検索語に最もよく一致するドキュメントのセクションを表示します
command-help = コマンドとラベルの意味を説明します
command-forget = 保存されているあなたの質問と投票を、すべてのサーバーで消去します
menu-ask = ドキュメントに質問
menu-verify = ドキュメントで検証
option-question = 知りたいこと
option-attachment = ログ、設定ファイル、またはスクリーンショット
option-claim = 検証したい内容
option-query = 検索する語句
option-private = 返信を自分だけに表示します

## Answers, verdicts and search results

echo-asked = { $name } さんの質問
echo-followed-up = { $name } さんの追加の質問
echo-searched = { $name } さんの検索
echo-claimed = { $name } さんが検証を依頼した主張
echo-message = { $name } さんのメッセージより
label-measured = { $level }（{ $percent }%）
label-no-verdict = 判定なし
heading-sources = 出典
heading-near = 参考になりそうなセクション
heading-evidence = 根拠
heading-related = 関連する箇所
heading-contact = さらにサポートが必要な場合
heading-disclaimer = ご注意
notice-budget-spent = 言語モデルの本日の利用枠を使い切ったため、この回答はドキュメントから引用しています。
answer-shortened = *長いため一部を省略しました。続きは出典をご覧ください。*
statement-supported = 裏付けがあるようです
statement-contradicted = 矛盾しているようです
statement-not-covered = 記載がありません
search-footer = 検索結果：最も近いセクションです。答えが含まれているとは限りません
search-nothing = この検索に一致するセクションはありません。
list-more = … ほか { $count } 件

## Conversation

talk-greeting = こんにちは！ご質問をどうぞ。エラーメッセージがあれば添えてください。ドキュメントから答えをお探しします。
talk-thanks = どういたしまして！
talk-capabilities = このコミュニティのドキュメントをもとに質問にお答えします。出典を示し、自信がないときはそうお伝えします。お困りの内容を書いて、ログや設定があれば添えてください。
talk-failure = それはお困りですね。試したことと、その結果を教えてください。エラーメッセージがあれば添えてください。
talk-acknowledgement = またいつでもご質問ください。
notice-another-attempt = うまくいかず申し訳ありません。すでに試された方法を除いて、改めてお答えします。
notice-ask-a-human = 解決しない場合は「スタッフに質問」を押してください。
notice-screenshot = ここではスクリーンショットを読み取れません。テキストを貼り付けるか、ファイルとして添付してください。
notice-attachment-unread = { $name } を読み取れませんでした。読み取れる添付ファイルは { $count } 件までで、ログや設定など { $megabytes } MB 以下のテキストファイルが対象です。
mentioned-role = ロールへのメンションでは、Discord からメッセージの内容が届きません。{ $bot } を直接メンションするか、`/ask` をお使いください。
question-deleted = この質問は削除されました。
solved = お役に立ててよかったです！この投稿を解決済みにしました。
solved-untagged = お役に立ててよかったです！お知らせいただきありがとうございます。
solved-no-permission = お役に立ててよかったです！タグを設定できなかったため、ご自身で設定してください。理由は管理者が `/admin setup` で確認できます。
refused-not-your-post = 解決済みにできるのは、この投稿の作成者かスタッフのみです。
chat-opening = ドキュメントについてご質問ください。Ctrl-D で会話を終了します。

## When there is no result

refused-empty = テキストがありません。質問か主張を入力して、もう一度お試しください。
refused-too-long = { $chars } 文字ありますが、上限は { $limit } 文字です。短くしてください。
refused-too-fast = 質問の間隔が短すぎます。{ $seconds } 秒待ってから、もう一度お試しください。
refused-busy = ただいまほかの質問に対応しています。少ししてから、もう一度お試しください。
refused-dm = このコマンドはサーバー内でのみ使えます。ダイレクトメッセージでは使えません。
refused-not-admin = このコマンドは管理者専用です。「サーバー管理」の権限が必要です。
refused-stopping = 処理を終える前に停止されました。復帰後にもう一度お試しください。
refused-unknown-command = この形式のコマンドは認識できません。Discord を再起動して、コマンド一覧を更新してください。
refused-guild-too-fast = このサーバーからの質問が多く、対応しきれません。{ $seconds } 秒後にもう一度お試しください。
refused-not-served = 申し訳ありませんが、ここで回答するようには設定されていません。このボットの運用者が、このサーバーやチャンネルを追加できます。
refused-paused = このサーバーでは、管理者が回答を一時停止しています。後ほどもう一度お試しください。
refused-channel = このチャンネルでは回答していません。{ $channels } でご質問ください。
refused-role = このサーバーでは、特定のロールを持つメンバーにのみ回答しています。対象のロールは管理者にお尋ねください。
refused-bot-message = それはボットのメッセージです。人が書いたメッセージを選んでください。
refused-gone = その質問はもう残っていません。よろしければ、もう一度ご質問ください。
refused-not-staff = この操作はスタッフのみ行えます。
refused-no-reviewers = このサーバーにはレビュー用チャンネルがないため、モデレーターに直接お尋ねください。
refused-settled = この回答については、すでにスタッフが判断しています。
fault = こちらで問題が発生しました。後ほどもう一度お試しください（参照番号 `{ $reference }`）。
fault-timeout = 処理に時間がかかりすぎました。後ほどもう一度お試しください（参照番号 `{ $reference }`）。
fault-server = 利用している検索サービスが応答しません。後ほどもう一度お試しください（参照番号 `{ $reference }`）。
fault-ledger = 記録の処理で問題が発生しました。後ほどもう一度お試しください（参照番号 `{ $reference }`）。
fault-permission = そのチャンネルに返信する権限がありません。そちらで `/ask` を使うか、管理者にお知らせください（参照番号 `{ $reference }`）。
fault-empty-index = ドキュメントがまだないため、管理者が `/admin reload` を実行する必要があります（参照番号 `{ $reference }`）。

## Buttons, which may have 80 characters, and forms, whose titles and labels may have 45

button-helpful = 役に立った
button-not-helpful = 役に立たなかった
button-why = このラベルの理由
button-human = スタッフに質問
button-search = ドキュメントを検索
button-follow-up = 続けて質問
button-solved = これで解決しました
form-follow-up = 次のご質問
voted-helpful = ありがとうございます！「**役に立った**」に投票しました。
voted-not-helpful = お知らせいただきありがとうございます。「**役に立たなかった**」に投票しました。
human-sent = スタッフに引き継ぎました。結果はここに表示されます。
human-sent-privately = お名前を伏せて、ご質問をスタッフに引き継ぎました。結果はダイレクトメッセージでお送りします。受信を許可していない場合は、後ほどもう一度「**スタッフに質問**」を押してください。
human-waiting = この質問はすでにスタッフに届いており、対応待ちです。

## Reviews

outcome-confirmed = スタッフがこの回答を確認し、正しいと判断しました。
outcome-corrected = 私の回答に代えて、スタッフが回答を作成しました。
outcome-retracted = スタッフがこの回答を撤回しました。参考にしないでください。
outcome-dismissed = スタッフが目を通し、回答の承認や変更はせずに対応を終了しました。
label-confirmed = ✔ スタッフが確認済み
label-corrected = ✔ スタッフが訂正済み
label-retracted = スタッフが撤回
label-dismissed = スタッフが対応を終了

## Staff answers

label-staff = ✔ スタッフの回答
label-staff-similar = 似た質問へのスタッフの回答
source-staff = 「{ $question }」へのスタッフの回答
staff-were-asked = 「{ $question }」という質問に、スタッフは次のように答えています：
reason-staff-same = まさにこの質問への回答を、スタッフが確認または作成しています。
reason-staff-similar = ドキュメントに明確な答えはありませんでしたが、スタッフが似た質問に回答しています。ご質問に当てはまるかご確認ください。

## /help and /forget

help-title = ドキュメントからの回答
help-commands =
    このコミュニティのドキュメントをもとにお答えします。出典を示し、自信がないときはそうお伝えします。

    `/ask` は質問に回答します。私をメンションするか、メッセージで **アプリ › ドキュメントに質問** を選んでも質問できます。
    `/verify` は主張を検証します。**アプリ › ドキュメントで検証** も同様です。
    `/search` は最も近いセクションを一覧表示します。
    `/forget` はあなたの質問と投票を消去します。

    `private: True` を付けると、返信は自分だけに表示されます。回答の下のボタンで、投票、追加の質問、ラベルの理由の確認、スタッフへの質問ができます。
heading-labels = ラベルの意味
help-high = 正しい可能性が非常に高いです。
help-medium = おそらく正しいです。
help-low = 誤っている可能性があるため、出典をご確認ください。
help-none = 十分に明確な情報が見つからず、推測での回答は控えます。
help-staff = このサーバーのスタッフが確認または作成した回答です。
heading-your-data = あなたのデータ
help-privacy = 質問は暗号化して { $days } 日間保存されます。スタッフは公開の質問を閲覧できます。非公開の質問は、あなたがスタッフに送った場合にのみ閲覧できます。
help-notice = {""}[プライバシーに関するお知らせ]({ $link })
forgotten = データを消去しました（質問：{ $questions } 件、投票：{ $votes } 件）。すでにチャンネルにあるメッセージは、モデレーターが削除するまで残ります。
