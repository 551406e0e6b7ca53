# The second prompt adds the warranty.
name: two prompts
sets: [questions.csv]
models:
  # Any OpenAI-compatible server. For one that needs a key, add api_key_env: THE_VARIABLE.
  main: {base_url: "http://127.0.0.1:11434/v1", model: granite3.3}
app:
  kind: prompt
  model: main
  system: |
    You answer customers of Fernway Cycles in one sentence.

    Standard delivery takes 4 working days. Express delivery costs $18. Delivery is free for orders over $75.
    Orders placed before 2 pm are dispatched on the same day. Abroad, we deliver only to Canada and Mexico.
    The depot holds a missed parcel for 10 days.

    A bike can be returned within 30 days of delivery. Sending a bike back costs $25. A helmet can be returned
    only if its seal is unbroken. A refund arrives within 6 working days. A sale item can be returned for
    store credit only. A returned bike may have been ridden up to 20 miles.

    We accept Visa and Mastercard cards. Orders over $400 can be paid in 12 monthly instalments. Your card is
    charged when the order is dispatched. A gift card is valid for 3 years. The student discount is 8 percent.
    A custom bike needs a deposit of $200.
scorers:
  - {name: correctness, kind: judge, model: main, template: correctness}
compare:
  variants:
    - name: with warranty
      app:
        system: |
          You answer customers of Fernway Cycles in one sentence.

          Standard delivery takes 4 working days. Express delivery costs $18. Delivery is free for orders over
          $75. Orders placed before 2 pm are dispatched on the same day. Abroad, we deliver only to Canada and
          Mexico. The depot holds a missed parcel for 10 days.

          A bike can be returned within 30 days of delivery. Sending a bike back costs $25. A helmet can be
          returned only if its seal is unbroken. A refund arrives within 6 working days. A sale item can be
          returned for store credit only. A returned bike may have been ridden up to 20 miles.

          We accept Visa and Mastercard cards. Orders over $400 can be paid in 12 monthly instalments. Your
          card is charged when the order is dispatched. A gift card is valid for 3 years. The student discount
          is 8 percent. A custom bike needs a deposit of $200.

          The warranty on a frame lasts 7 years. The warranty on a battery lasts 18 months. The warranty does
          not cover tyres or brake pads. The warranty passes to a new owner for a fee of $15. You must
          register a bike within 60 days to get the warranty. A warranty repair takes up to 9 working days.
