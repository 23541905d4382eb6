# Every metadata operation, with random events and each kind of feedback prompt.
title: Market day
tokens_for_ai_rubric: A village market. The player has {{coins}} coins.
feedback_model: MODEL_2
sections:
  - section_id: market
    title: The market
    steps:
      - step_id: gate
        title: At the gate
        content_blocks: ["Welcome, {{username}}."]
        question: What do they call you?
        buckets: [named, set_language]
        transitions:
          named:
            metadata_add: {name: the-users-response, coins: "n+10", basket: "n+,bread", motto: "**Haggle!**"}
            metadata_tmp_add: {greeting: Good morning}
            metadata_random: {stall: [fish, cheese], early: true, late: true}
            metadata_tmp_random: {weather: [sun, rain]}
            metadata_weighted_random:
              luck: [{value: good, weight: 3}, {value: cursed, weight: 0}]
            metadata_tmp_weighted_random:
              crowd: [{value: thin}, {value: thick}]
          set_language: {counts_as_attempt: false}
      - step_id: stall
        title: The stall
        content_blocks:
          - "{{greeting}}, {{name}}. {{motto}}"
          - {text: Your purse is light., show_if: {coins_lt: 5}}
        question: What do you do?
        tokens_for_ai: Sort what the shopper does. They have metadata.coins to spend.
        feedback_tokens_for_ai: Speak as the {{stall}} seller.
        feedback_model: MODEL_3
        buckets: [buy, chat, eat, start_over, pickpocket, done]
        random_buckets:
          pickpocket: {probability: 0.2}
        feedback_prompts:
          - name: Seller
            emoji: "🧀"
            system_prompt: You are cheerful.
            tokens_for_ai: Reply to the shopper.
            metadata_filter: [coins, user_response]
            buckets_to_respond: [chat]
          - name: Porter
            tokens_for_ai: Remark on what was just bought.
            metadata_filter: [bought]
            skip_condition: all_null
          - name: Banker
            tokens_for_ai: Warn about spending.
            metadata_conditions: {coins_lte: 4}
          - name: Crier
            tokens_for_ai: Call the hour.
            buckets_to_respond: [done]
            always_include: true
        transitions:
          buy:
            metadata_conditions: {coins_gte: 3}
            metadata_add: {coins: "n-3", basket: "n+,apple"}
            metadata_append: {orders: the-users-response}
            metadata_tmp_append: {bought: [apple, bag]}
            ai_feedback: {tokens_for_ai: Be brief.}
            metadata_feedback_filter: [coins, basket]
            next_section_and_step: "market:stall"
          chat:
            metadata_add: {gossip: the-llms-response}
            metadata_append: {heard: the-llms-response}
            ai_feedback: {tokens_for_ai: Pass on a rumour.}
            counts_as_attempt: false
          eat:
            metadata_add: {basket: "n-,apple"}
            metadata_remove: orders
            next_section_and_step: "market:stall"
          start_over: {metadata_clear: true, next_section_and_step: "market:gate"}
          pickpocket:
            metadata_conditions: {coins_gt: 2}
            metadata_add: {coins: "n-random(1,2)"}
            content_blocks: [Someone brushes past you.]
          done:
            metadata_add: {activity_completed: true}
            content_blocks: ["You go home with {{basket}}."]
