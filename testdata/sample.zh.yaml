# “青禾报销”是一个虚构的费用报销产品，这里对比它的两个客服机器人。问题和两个机器人的回答都是为本示例编写的。
# 运行它不需要密钥，也不需要联网：
#
#   assay run testdata/sample.zh.yaml --language zh
name: 示例：新旧客服机器人
language: zh
sets: [sample.zh.csv]
columns: {output: 旧版回答}
app: {kind: recorded, column: 旧版回答}
scorers:
  # 回答包含该行列出的全部事实时得 1 分。它看不出回答里夹带的错误说法，裁判模型可以。
  - name: 关键事实齐全
    kind: rule
    rules: [{op: contains_all, value: "{{关键事实}}"}]
  # 机器人没有拒答时得 1 分。每个问题都有答案，但有两行的段落里没有检索到。
  - name: 已作答
    kind: rule
    rules: [{op: contains_any, values: [无法回答, 没有找到], not: true}]
  # 与参考答案的字词重合程度，从 0 到 1。它衡量的是措辞，而不是对错。
  - name: 字词重合度
    kind: rule
    rules: [{op: token_f1}]
primary: 关键事实齐全
breakdown: 类别
compare:
  variants:
    - {name: 新版机器人, app: {column: 新版回答}}
