# Model-labelled answers to steps of the real activities, by "file section:step".
# Where two buckets are both fair, either counts. Prompts and weights are tuned on the first group only.
tuning:
  activity30-logic-puzzles.yaml introduction:welcome:
    yep lets go: ready
    can we do this in Spanish please: set_language
    my dog ate a sock yesterday: off_topic
    sure: ready
    born ready: ready
    Können wir auf Deutsch weitermachen?: set_language
  activity30-logic-puzzles.yaml section_1:step_1:
    robins have feathers: correct
    since its a bird it must be feathered: correct
    idk: limited_effort
    birds have feathers: partial_understanding
    who won the football last night: off_topic
    a robbin has fethers: correct
    Un rouge-gorge a des plumes: correct
    asdfgh: [limited_effort, off_topic]
  activity30-logic-puzzles.yaml section_1:step_2:
    if you didnt pass the test then you didnt study hard: correct
    If you pass the test, you studied hard: logical_error
    if you don't study hard you won't pass: [logical_error, partial_understanding]
    dunno: limited_effort
    Failing the test means you did not study hard.: correct
    I want pizza for lunch: off_topic
    something with not passing, you flip it round: partial_understanding
    pass: limited_effort
  activity30-logic-puzzles.yaml section_2:step_2:
    Yes. Alice's statement makes Carol a liar, but Carol says Alice is truthful, so Alice would be lying too: correct
    what does contradiction mean?: asking_clarifying_questions
    something seems off with Carol but I can't say what: partial_understanding
    maybe: limited_effort
    Bob is lying because Alice is Carol's friend so they all tell the truth: confused
    Carol has to be lying: correct
    can you explain what Alice said again: asking_clarifying_questions
    anyone want to play fortnite later: off_topic
  activity30-logic-puzzles.yaml section_3:step_1:
    A is a knight and B is a knave. If A lied they'd both be knights, which is impossible: correct
    they are both knaves because A admits it: logical_error
    can a knave ever say something true?: asking_clarifying_questions
    i give up: limited_effort
    A is a knight, not sure about B: partial_understanding
    A is a knave and B is a knight because A is lying: logical_error
    both knights since knights tell the truth: logical_error
    my cousin has a horse: off_topic
  activity13-choose-adventure.yaml section_1:step_1:
    left: left_forest
    I head towards the glowing light: right_clearing
    lets go find that river: left_forest
    is the light dangerous?: asking_clarifying_questions
    what's 12 times 12: off_topic
    rihgt: right_clearing
    voy a la izquierda: left_forest
  activity13-choose-adventure.yaml section_2:step_1:
    hop in and start rowing: take_boat
    I get seasick so I'll walk: follow_riverbank
    actually I want to return to the fork: go_back
    does the boat have oars: asking_clarifying_questions
    I love minecraft: off_topic
    untie it and row: take_boat
    on foot: follow_riverbank
  activity0.yaml section_1:step_2:
    people can read the code, fix bugs and share their changes: correct
    français s'il vous plaît: set_language
    meh: limited_effort
    do you mean free as in no cost?: asking_clarifying_questions
    It is raining here today: off_topic
    Los usuarios pueden modificar y compartir el programa: correct
    it doesnt cost anything so poor schools can use it: correct
    I dont know: limited_effort
    what is source code: asking_clarifying_questions
  activity40-statistics-101.yaml central_tendency:step_1:
    '80': correct
    about 79.3: calculated_mean
    '75': close
    its eighty: correct
    '555': confused
    Deutsch bitte: set_language
    the middle one is 80: correct
    85 i think: close
    95 because its the biggest: confused
    do you like dogs: off_topic
  activity19-rock-paper-scissors.yaml section_1:step_1:
    sissors: scissors
    a big stone: rock
    I'm done playing: exit
    switch to Italian: set_language
    paper!!: paper
    ✂️: scissors
    piedra: rock
  activity4.yaml section_1:step_2:
    donkey kong: correct
    some arcade game with a gorilla I think: [correct, partial_understanding]
    do arcade games count?: asking_clarifying_questions
    my sister has a red bike: off_topic
    Donky Kong in 1981, he was called Jumpman: correct
    an old nintendo one: partial_understanding
    whats the capital of peru: off_topic
  activity16.yaml lesson_2:lesson2_step_3:
    yeah makes sense: understand
    not really, I'm lost: not_understand
    how is a tree different from a graph?: asking_clarifying_questions
    got it 👍: understand
    'no': not_understand
    hash tables make no sense to me: not_understand
    I had cereal for breakfast: off_topic
  activity34-media-literacy.yaml section_1:step_2:
    A, because it's peer reviewed and B is just trying to sell you something: correct_analysis
    B because 99% is a much bigger number: confused
    the first one: [partial_understanding, limited_effort]
    whatever: limited_effort
    Source A. It names its researchers and admits limits, B has no author and wants $299: correct_analysis
    A because it sounds nicer: partial_understanding
    they both seem equally fine to me: confused
    is it going to snow tomorrow: off_topic
  activity-dinosaur-time-machine.yaml cretaceous:reflection:
    take me back to the jurassic: revisit_era
    how big was the asteroid that killed them?: more_extinction
    I want to see how mammals took over: after_dinosaurs
    thanks, that's all for today: farewell
    how did they lay eggs and look after babies: continue_learning
  activity-nuclear-power-plant-ai.yaml programming:programming_hub:
    lets write a script: automate
    fix the bugs: debug
    make the algorithm faster: optimize
    back to the main menu: return
    I'd like to code in Rust: choose_language
    háblame en español: set_language
  activity.yaml section_1:step_2:
    self driving cars, spotting cancer in scans and fraud detection: correct
    siri and netflix recomendations: correct
    computers and stuff: partial_understanding
    what do you mean by applications: asking_clarifying_questions
    my knee hurts: off_topic
  activity14-choose-adventure.yaml section_4:step_1:
    open the safe: use_key_and_password
    keep looking round the room: continue_exploring
    where would I find the password?: asking_clarifying_questions
    go back: go_back
    taylor swift is the best: off_topic
  activity20-n-plus-1.yaml section_1:step_1:
    washington: george_washington
    Abraham Lincoln: incorrect
    gorge washingtin: george_washington
    no clue: incorrect
    was it Jefferson?: incorrect
  activity33-environmental-science.yaml section_2:step_1:
    A, solar has no emissions and that matters most for the climate: renewable_choice
    D. If homes use less power we burn less coal and people save money: efficiency_focus
    gas for now as a stepping stone until renewables get cheaper: transitional_thinking
    No single source is enough, the grid needs storage and backup to balance demand when wind and sun drop: systems_thinking
    any: limited_effort
    how much money does the town have?: asking_clarifying_questions
    I got a new phone case: off_topic
  activity37-programming-languages.yaml variables:step_1:
    "name = \"Priya\"\nprint(name)": correct
    let name = "Tom"; console.log(name);: correct
    name = "Sam": wrong_output
    print("Sam"): hardcoded_output
    "name = \"Jo\"\nprint(name": close
    what is stdout?: asking_clarifying_questions
    nah: limited_effort
  activity38-fashion-today.yaml style_discovery:step_1:
    I love boho, long flowy skirts in rust and cream with loads of silver rings: detailed_response
    streetwear: general_interest
    not sure yet but I'd like to try some out: exploring
    Italiano per favore: set_language
    how do volcanoes work: off_topic
  activity41-game-theory-101.yaml dominant_strategies:step_1:
    'Yes, Low for both: 120 beats 100 and 50 beats 20 whatever the other does': correct_both_low
    low price: says_low
    High, they both get 100 that way: says_high
    neither has one, it depends on the other company: says_no_dominant
    umm the prices go up and down and its 20?: unclear
    请用中文: set_language
  activity48-monty-hall-simulation.yaml run_simulations:compare_results:
    stay 33.4% switch 66.6%: correct_results
    I got 50% for both: incorrect_results
    my code throws an IndexError and wont run: needs_help
    33 vs 67! Oh now I get it, switching wins whenever my first pick was wrong, and that's 2 times in 3: insightful
    stay won 80% and switch 20%: incorrect_results
  activity50-genetic-algorithms.yaml implementation:selection:
    "def select(pop, k=3):\n    return max(random.sample(pop, k), key=fitness)\nTournament selection, so fitter ones win more often": excellent_implementation
    I'd sort by fitness and keep the top 10: correct_strategy
    just pick any at random, fitness doesnt matter: needs_guidance
    I don't get what I'm supposed to do: needs_guidance
    what time does the bus come: off_topic
  activity8.yaml section_5:step_1:
    wear oven gloves and wipe up spills: correct
    dont run with knifes: correct
    just be careful: partial_understanding
    why should knives be sharp, isnt that more dangerous?: asking_clarifying_questions
    Messi is better than Ronaldo: off_topic
  activity45-game-theory-501.yaml mechanism_design:step_1:
    Your bid only decides whether you win, not the price. Bid higher and you may overpay, bid lower and you may lose a deal you wanted: excellent_explanation
    because you pay the second price anyway: [understands_truthful, partial]
    because honesty is good: partial
    Russian please: set_language
    I sold my bike last week: off_topic
held_out:
  activity30-logic-puzzles.yaml section_2:step_1:
    he isn't foolish: correct
    Socrates loves wisdom so he can't be a fool: correct
    no idea: limited_effort
    he had a long beard and owned three goats: off_topic
    Sócrates no es tonto: correct
    hes a philosopher: partial_understanding
    eh: limited_effort
  activity30-logic-puzzles.yaml section_4:step_1:
    The knights one was hardest. I learned to assume something and see if it leads to a contradiction: thoughtful_reflection
    the knights one, it was tricky: brief_reflection
    none: limited_effort
    when is lunch: off_topic
    Contrapositives. I kept just swapping the two halves, and learnt you also have to negate both: thoughtful_reflection
    socrates was hard but fun: brief_reflection
    idk: limited_effort
  activity13-choose-adventure.yaml section_3:step_1:
    jump in!: step_through_portal
    I'd rather stay here and look around: explore_clearing
    where does it lead?: asking_clarifying_questions
    turn around and go the way I came: go_back
    portal: step_through_portal
    exlpore: explore_clearing
    my maths homework is due tomorrow: off_topic
    can I come back if I go through: asking_clarifying_questions
  activity13-choose-adventure.yaml section_8:step_1:
    yes please, I'll take it: accept_reward
    no thanks, I don't need anything: decline_reward
    bananas are yellow: off_topic
    gimme the treasure: accept_reward
    I refuse: decline_reward
    what is the reward exactly?: asking_clarifying_questions
  activity12.yaml section_1:step_1:
    they were taxed without having any say in parliament: correct
    which colonies do you mean?: asking_clarifying_questions
    I got new trainers: off_topic
    they were annoyed about something: [partial_understanding, correct]
    to many taxes like on tea: correct
    Ils voulaient se gouverner eux-mêmes: correct
    what does representation mean: asking_clarifying_questions
    do you watch anime: off_topic
  activity31-scientific-method.yaml section_1:step_3:
    Yes, deaths dropped after handwashing so something on the doctors' hands caused it: correct_conclusion
    It proves that washing hands cures every disease there is: overstating
    k: limited_effort
    fewer people died: partial_understanding
    It was supported. 10% to 2% suggests germs carried on hands were causing the fever: correct_conclusion
    This 100% proves it beyond any doubt forever: overstating
    cant be bothered: limited_effort
    we're going to the beach on saturday: off_topic
  activity44-game-theory-401.yaml signaling:step_1:
    If it's cheap, bad types send it too and it tells you nothing. It has to cost them more than good types: excellent_understanding
    Podemos continuar em português?: set_language
    my phone has no signal in the basement: off_topic
    cost shows you really mean it: [understands_cost, partial]
    something to do with trust: partial
    can we switch to Korean: set_language
    what's for dinner: off_topic
  activity-unwaste-factory.yaml materials_recovery:precious_metals:
    melt it down in a furnace: smelting
    use every method: all
    dissolve it in acid: chemical
    Japanese please: set_language
    electrolisis: electrolysis
    all three: all
    run a current through it: electrolysis
  activity42-game-theory-201.yaml introduction:welcome:
    bring it on: ready
    en español: set_language
    cats are better than dogs: off_topic
    ok: ready
    yesss: ready
    Je préfère le français: set_language
  activity46-game-theory-python.yaml payoff_matrix:step_2:
    "def get_payoffs(m, a, b):\n    return m[(a, b)]": correct
    "def get_payoffs(m, a, b):\n    return m[a][b]": missing_tuple
    I have no clue how functions work: confused
    "def get_payoffs(matrix, p1, p2):\n    key = (p1, p2)\n    return matrix[key]": correct
    "def get_payoffs(m, a, b)\n    return m[(a, b)]": correct_logic
    print("payoffs"): confused
    I like turtles: off_topic
  activity6.yaml section_4:step_2:
    disconnect from the network and tell IT straight away: correct
    what counts as a cyber attack?: asking_clarifying_questions
    tacos: off_topic
    unplug the wifi and report it: correct
    call the IT people: correct
    do something about it quick: partial_understanding
    who do I tell if I'm at home?: asking_clarifying_questions
  activity26-magic-8-ball.yaml section_1:step_1:
    will I pass my driving test?: ask_question
    bye, that's enough: exit
    can you speak French?: set_language
    does Alex like me: ask_question
    Should I learn to skate?: ask_question
    quit: exit
  activity-nuclear-power-plant-ai.yaml chemistry_engineering:solve_balance:
    can I get a clue: hint
    H2 + O2 -> H2O7: incorrect
    2H2 + O2 -> 2H2O: correct
    im stuck, help: hint
    in Polish please: set_language
  activity-biblical-time-machine.yaml time_machine:destination_input:
    I want to meet King David: biblical_lands
    Athens 400 BC: greece
    buddha: india
    the colosseum to see gladiators: rome
    stonehenge: other_world
    I'm finished: end
    hmm somewhere: unclear
    Confucius: china
  activity-test-v2-features.yaml templates:test_templates:
    yeah go on: 'yes'
    not yet: 'no'
    oui: 'yes'
    nope: 'no'
  activity10.yaml section_5:step_2:
    He was crucified and came back to life three days later: correct
    jesus rose from the ded, thats why we have easter: correct
    something happened on a sunday: partial_understanding
    what does crucified mean?: asking_clarifying_questions
    my laptop is nearly out of battery: off_topic
  activity2.yaml section_1:step_2:
    yes I have 3.12 on my laptop: correct
    I downloaded it but havent run the installer: partial_understanding
    which version should I get?: asking_clarifying_questions
    our team won at netball: off_topic
  activity31-scientific-method.yaml section_4:step_1:
    Does music hurt my revision? I'd learn 20 words with music and 20 without, for ten days, and compare my scores: excellent_application
    I could use it to work out why my plants keep dying: good_application
    it makes me think more carefully about things: basic_reflection
    dunno lol: limited_effort
    have you seen the new spiderman: off_topic
  activity36-biblical-history.yaml conclusion:step_1:
    That the Babylonian exile was when many of the texts were edited together: specific_insight
    You can't read old texts properly without knowing the world their writers lived in, context changes the meaning: contextual_understanding
    history is pretty interesting overall: general_reflection
    nothing: limited_effort
    I need new headphones: off_topic
  activity38-solar-system-explorer.yaml uranus:uranus_other_moons_nav:
    show me miranda: miranda
    menu: moon_menu
    lets leave and go to the next planet: leave_uranus
    how cold is it out here?: stay
  activity40-statistics-101.yaml probability:step_1:
    1/2, the coin has no memory so earlier flips dont matter: correct_with_reasoning
    50%: correct_answer
    low, tails is due by now: gamblers_fallacy
    almost certain, its on a heads streak: pattern_thinking
    1/6 because its the sixth flip: confused
    türkçe konuşabilir miyiz: set_language
    my brother stole my crisps: off_topic
  activity47-game-theory-c.yaml functions:step_1:
    struct Payoff get_payoff(struct Payoff m[2][2], int a, int b) { return m[a][b]; }: correct
    void get_payoff(struct Payoff m[2][2], int a, int b) { printf("%d", a); }: wrong_return
    how do I even pass a 2D array, is it ** or *?: pointer_confusion
    Spanish: set_language
    the weather is lovely: off_topic
  activity5.yaml section_2:step_1:
    to find weak spots and ways in so you know what to reinforce: correct
    Schwachstellen und Zugänge finden: correct
    you look at the site: partial_understanding
    does that include the car park?: asking_clarifying_questions
    I'm making lasagne tonight: off_topic
  activity51-connect-four.yaml display_board:implement_display:
    "def display_board(b):\n    for row in b:\n        for c in row:\n            print(c or '.', end=' ')\n        print()": [correct, excellent]
    'for row in board: print(row[0])': partial
    I can't work out nested loops: needs_help
    can you talk to me in Hindi: set_language
  activity9.yaml section_7:step_1:
    its like electricity, you can make secret doors and traps: correct
    u make auto farms with it: correct
    its red: partial_understanding
    where do you find it?: asking_clarifying_questions
    my hamster is called Biscuit: off_topic
