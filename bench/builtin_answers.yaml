# Model-labelled answers to steps of the real activities, by "file section:step".
# Where two buckets are both fair, either counts. Prompts are tuned on the first group only.
tuning:
  activity30-logic-puzzles.yaml introduction:welcome:
    yep lets go: ready
    can we do this in Spanish please: set_language
    my dog ate a sock yesterday: off_topic
    sure: ready
  activity30-logic-puzzles.yaml section_1:step_1:
    robins have feathers: correct
    since its a bird it must be feathered: correct
    idk: limited_effort
    birds have feathers: partial_understanding
    who won the football last night: off_topic
  activity30-logic-puzzles.yaml section_1:step_2:
    if you didnt pass the test then you didnt study hard: correct
    If you pass the test, you studied hard: logical_error
    if you don't study hard you won't pass: [logical_error, partial_understanding]
    dunno: limited_effort
    Failing the test means you did not study hard.: correct
    I want pizza for lunch: off_topic
  activity30-logic-puzzles.yaml section_2:step_2:
    Yes. Alice's statement makes Carol a liar, but Carol says Alice is truthful, so Alice would be lying too: correct
    what does contradiction mean?: asking_clarifying_questions
    something seems off with Carol but I can't say what: partial_understanding
    maybe: limited_effort
    Bob is lying because Alice is Carol's friend so they all tell the truth: confused
  activity30-logic-puzzles.yaml section_3:step_1:
    A is a knight and B is a knave. If A lied they'd both be knights, which is impossible: correct
    they are both knaves because A admits it: logical_error
    can a knave ever say something true?: asking_clarifying_questions
    i give up: limited_effort
    A is a knight, not sure about B: partial_understanding
    A is a knave and B is a knight because A is lying: logical_error
  activity13-choose-adventure.yaml section_1:step_1:
    left: left_forest
    I head towards the glowing light: right_clearing
    lets go find that river: left_forest
    is the light dangerous?: asking_clarifying_questions
    what's 12 times 12: off_topic
  activity13-choose-adventure.yaml section_2:step_1:
    hop in and start rowing: take_boat
    I get seasick so I'll walk: follow_riverbank
    actually I want to return to the fork: go_back
    does the boat have oars: asking_clarifying_questions
    I love minecraft: off_topic
  activity0.yaml section_1:step_2:
    people can read the code, fix bugs and share their changes: correct
    français s'il vous plaît: set_language
    meh: limited_effort
    do you mean free as in no cost?: asking_clarifying_questions
    It is raining here today: off_topic
    Los usuarios pueden modificar y compartir el programa: correct
  activity40-statistics-101.yaml central_tendency:step_1:
    "80": correct
    about 79.3: calculated_mean
    "75": close
    its eighty: correct
    "555": confused
    Deutsch bitte: set_language
  activity19-rock-paper-scissors.yaml section_1:step_1:
    sissors: scissors
    a big stone: rock
    I'm done playing: exit
    switch to Italian: set_language
  activity4.yaml section_1:step_2:
    donkey kong: correct
    some arcade game with a gorilla I think: [correct, partial_understanding]
    do arcade games count?: asking_clarifying_questions
    my sister has a red bike: off_topic
  activity16.yaml lesson_2:lesson2_step_3:
    yeah makes sense: understand
    not really, I'm lost: not_understand
    how is a tree different from a graph?: asking_clarifying_questions
  activity34-media-literacy.yaml section_1:step_2:
    A, because it's peer reviewed and B is just trying to sell you something: correct_analysis
    B because 99% is a much bigger number: confused
    the first one: [partial_understanding, limited_effort]
    whatever: limited_effort
held_out:
  activity30-logic-puzzles.yaml section_2:step_1:
    he isn't foolish: correct
    Socrates loves wisdom so he can't be a fool: correct
    no idea: limited_effort
    he had a long beard and owned three goats: off_topic
  activity30-logic-puzzles.yaml section_4:step_1:
    The knights one was hardest. I learned to assume something and see if it leads to a contradiction: thoughtful_reflection
    the knights one, it was tricky: brief_reflection
    none: limited_effort
    when is lunch: off_topic
  activity13-choose-adventure.yaml section_3:step_1:
    jump in!: step_through_portal
    I'd rather stay here and look around: explore_clearing
    where does it lead?: asking_clarifying_questions
    turn around and go the way I came: go_back
  activity13-choose-adventure.yaml section_8:step_1:
    yes please, I'll take it: accept_reward
    no thanks, I don't need anything: decline_reward
    bananas are yellow: off_topic
  activity12.yaml section_1:step_1:
    they were taxed without having any say in parliament: correct
    which colonies do you mean?: asking_clarifying_questions
    I got new trainers: off_topic
    they were annoyed about something: [partial_understanding, correct]
  activity31-scientific-method.yaml section_1:step_3:
    Yes, deaths dropped after handwashing so something on the doctors' hands caused it: correct_conclusion
    It proves that washing hands cures every disease there is: overstating
    k: limited_effort
    fewer people died: partial_understanding
  activity44-game-theory-401.yaml signaling:step_1:
    If it's cheap, bad types send it too and it tells you nothing. It has to cost them more than good types: excellent_understanding
    Podemos continuar em português?: set_language
    my phone has no signal in the basement: off_topic
  activity-unwaste-factory.yaml materials_recovery:precious_metals:
    melt it down in a furnace: smelting
    use every method: all
    dissolve it in acid: chemical
    Japanese please: set_language
  activity42-game-theory-201.yaml introduction:welcome:
    bring it on: ready
    en español: set_language
    cats are better than dogs: off_topic
  activity46-game-theory-python.yaml payoff_matrix:step_2:
    "def get_payoffs(m, a, b):\n    return m[(a, b)]": correct
    "def get_payoffs(m, a, b):\n    return m[a][b]": missing_tuple
    I have no clue how functions work: confused
  activity6.yaml section_4:step_2:
    disconnect from the network and tell IT straight away: correct
    what counts as a cyber attack?: asking_clarifying_questions
    tacos: off_topic
  activity26-magic-8-ball.yaml section_1:step_1:
    will I pass my driving test?: ask_question
    bye, that's enough: exit
    can you speak French?: set_language
  activity-nuclear-power-plant-ai.yaml chemistry_engineering:solve_balance:
    can I get a clue: hint
    H2 + O2 -> H2O7: incorrect
