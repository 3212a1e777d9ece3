import numpy as np
import pytest

from treesim.alignment.aligner import Alignment, align_sentences
from treesim.alignment.similarity import load_paraphrases
from treesim.differences.difference import DECISIVE, Difference
from treesim.differences.finder import find_differences
from treesim.text.parsing.parser import Parser

# The pairs and their kinds are model-labelled.
CASES = {
    "negation": """
        The jury believed the witness. | The jury didn't believe the witness.
        The drug has an effect on sleep. | The drug has no effect on sleep.
        Somebody is painting the fence. | Nobody is painting the fence.
        A girl is skating. | There is no girl skating.
        The pump started. | The pump failed to start.
        She left with her coat. | She left without her coat.
        The tenant paid the rent. | The tenant refused to pay the rent.
        These cells have a nucleus. | These cells lack a nucleus.
        The results are reliable. | The results are unreliable.
        The spray is toxic. | The spray is non-toxic.
        He has visited Peru. | He has never visited Peru.
        He did not promise to stay. | He promised not to stay.
        Ann sang but Joe did not dance. | Ann did not sing but Joe danced.
        Bulb A is in a closed path. | Bulb A is not in a closed path.
        Oil is less dense than vinegar. | Oil is not less dense than vinegar.
        The van is out of fuel. | The van is not out of fuel.
        The board rejected the offer. | The board did not reject the offer.
    """,
    "number": """
        She baked a dozen rolls. | She baked 20 rolls.
        The bridge cost $1.5 million. | The bridge cost $1.5 billion.
        Take 5 mg a day. | Take 5 mg per hour.
        Take 5 mg daily. | Take 5 g daily.
        He finished third in the race. | He finished fifth in the race.
        The shop opens at 9 am. | The shop opens at 9 pm.
        We keep three goats and five hens. | We keep five goats and three hens.
        More than 40 people came. | Fewer than 40 people came.
        Half of the class passed. | 80% of the class passed.
        Tea is $2 and cake is $4. | Tea is $4 and cake is $2.
        Ann: 12, Bob: 15 | Ann: 15, Bob: 12
        tea $2 cake $4 | tea $4 cake $2
        17 | 71
        Install Ruby 2.10 first. | Install Ruby 2.1 first.
        The fee is 30 rupees. | The fee is 30 pesos.
        It is due on 4 June. | It is due on 4 July.
        The mill closed in 1987. | The mill closed in 1978.""",
    "entity": """
        The ferry sails on Monday. | The ferry sails on Tuesday.
        She moved to Austria last year. | She moved to Australia last year.
        Nokia hired new engineers. | Siemens hired new engineers.
        Floods hit North Korea. | Floods hit South Korea.
        The lease ends in June. | The lease ends in July.
        Mutations in BRCA1 raise the risk. | Mutations in BRCA2 raise the risk.
        Troops entered Iran. | Troops entered Iraq.
        He married a Swedish doctor. | He married a Mexican doctor.""",
    "antonym": """
        Rents rose last year. | Rents fell last year.
        The soup is hot. | The soup is cold.
        Stretch before you run. | Stretch after you run.
        Turn the heater on. | Turn the heater off.
        The patient has hypertension. | The patient has hypotension.
        The protein activates the receptor. | The protein inhibits the receptor.
        She locked the gate. | She unlocked the gate.
        They voted for the merger. | They voted against the merger.
        Tom is taller than Ben. | Tom is shorter than Ben.
        The key is on the mat. | The key is under the mat.""",
    "roles": """
        The fox chased the goose. | The goose chased the fox.
        The nurse thanked the pilot. | The nurse was thanked by the pilot.
        We drove from Lyon to Turin. | We drove from Turin to Lyon.
        Maria gave Peter a scarf. | Peter gave a scarf to Maria.
        Copper is heavier than tin. | Tin is heavier than copper.
        Stress causes insomnia. | Insomnia causes stress.
        He resigned because she complained. | She complained because he resigned.
        She called him. | He called her.
        How do I convert miles to kilometres? | How do I convert kilometres to miles?
        The landlord owes the plumber money. | The plumber owes the landlord money.
        The cup is on the book. | The book is on the cup.
        Replace butter with oil. | Replace oil with butter.""",
    "quantifier": """
        All the lamps work. | Some of the lamps work.
        Many farmers sold land. | Few farmers sold land.
        She always walks home. | She sometimes walks home.""",
    "modality": """
        Guests must wear a badge. | Guests may wear a badge.
        The vaccine may cause fever. | The vaccine causes fever.
        You have to book a seat. | You can book a seat.""",
    "code": """
        Run `git fetch` first. | Run `git pull` first.
        Open https://example.org/a now. | Open https://example.org/b now.
        Delete notes.txt today. | Delete notes.md today.
        Set max_size to zero. | Set max_count to zero.""",
    "operator": """
        Check that a == b. | Check that a != b.
        Work out 9 / 3. | Work out 9 - 3.""",
    "direction": """
        copy a.txt to b.txt | copy b.txt to a.txt
        flights Rome to Oslo | flights Oslo to Rome
        What is 8 - 3? | What is 3 - 8?""",
    "order": """
        Wash the rice, then boil the water. | Boil the water, then wash the rice.
        First log out. Then restart. | First restart. Then log out.""",
    "question": """
        Who painted the ceiling? | When was the ceiling painted?
        How long is the tour? | How much is the tour?
        What is the museum? | Where is the museum?""",
    "answer": """
        Yes, on Sundays. | No, on Sundays.
        My answer is yes. | No.""",
    "pronoun": """
        Reset my password. | Reset your password.
        He signed the lease. | She signed the lease.
        Our offer was late. | Their offer was late.""",
    "emoji": """
        The trip was 😍 | The trip was 😡
        It works :) | It works :(
        I want 🍕 | I want 🍔""",
    "list": """
        Pack a tent, a stove and a map. | Pack a tent and a map.
        apples, pears, plums, figs | figs, apples, pears""",
    "term": """
        The queue ordersa is full. | The queue ordersb is full.
        Restart the authsvc pod. | Restart the paysvc pod.
        She takes metformin daily. | She takes metoprolol daily.
        Drain node kafka-a first. | Drain node kafka-b first.""",
    "": """
        I forgot my pasword again. | I forgot my passwrd again.
        The job fails on postgres now. | The job fails on postgresql now.
        The file is unreadable. | I cannot read the file.
        Tea is $2 and cake is $4. | Cake is $4 and tea is $2.
        Tea and cake cost $2 and $4 respectively. | Cake costs $4 and tea $2.
        It is due on 03/05/2024. | It is due on 5 March 2024.
        It weighs 1.000 kg. | It weighs 1000 kg.
        The van is out of fuel. | The van has no fuel.
        Reply by Friday. | Reply no later than Friday.
        Stop when x < 10. | Stop when 10 > x.
        trains Rome to Oslo | trains to Oslo from Rome
        Oslo is similar to Bergen. | Bergen is similar to Oslo.
        Mix the flour with the milk. | Mix the milk with the flour.
        Wash the rice, then boil the water. | Boil the water after you wash the rice.
        When did it open? | What year did it open?
        How do I clean my oven? | How do you clean your oven?
        I paid my bill. | We paid our bill.
        Nice work 😀 | Nice work 👍
        Pack a tent, a stove and a map. | Pack a map, a tent and a stove.
        Valves 1 and 2 are shut. | Valve 1 and valve 2 are shut.
        Send the report to Anna. | Ask Anna to send the report.
        Hello, I need a map. | I need a map.
        When water freezes, it expands. | Water expands when it freezes.
        He is not happy. | He is unhappy.
        The task is not impossible. | The task is possible.
        The plant is not alive. | The plant is dead.
        The alarm did not ring. | The alarm failed to ring.
        The trick never fails to work. | The trick always works.
        I saw nobody. | I did not see anybody.
        I don't think it fits. | I think it doesn't fit.
        The room has no windows. | The room lacks windows.
        She is not only clever but kind. | She is clever and kind.
        Amendment No 4 was adopted. | Amendment 4 was adopted.
        She baked a dozen rolls. | She baked 12 rolls.
        Half of the class passed. | 50% of the class passed.
        It took two hours. | It took 120 minutes.
        The train leaves at 5.30 p.m. | The train leaves at 17:30.
        The path is 3 km long. | The path is 3,000 metres long.
        The index rose 0.7 percent. | The index rose 0.66 percent.
        She flew to NYC. | She flew to New York.
        The UN met in Jan. | The United Nations met in January.
        The fox chased the goose. | The goose was chased by the fox.
        Maria gave Peter a scarf. | Maria gave a scarf to Peter.
        Maria married Peter. | Peter married Maria.
        Maria and Peter sang. | Peter and Maria sang.
        Tom is taller than Ben. | Ben is shorter than Tom.
        Maria sold a bike to Peter. | Peter bought a bike from Maria.
        We ate before we swam. | We swam after we ate.
        Lima is the capital. | The capital is Lima.
        The bank is next to the school. | The school is next to the bank.
        Stress causes insomnia. | Insomnia results from stress.
        We drove from Lyon to Turin. | We drove to Turin from Lyon.
        Big firms buy small firms. | Large firms buy small firms.
        Every pupil has a desk. | All pupils have a desk.
        You must book a seat. | You have to book a seat.
        In 2016, the total prize was $1200. | The total prize in 2016 was $1200.
        It was founded in 1911 by a baker. | It was first founded by a baker in 1911.
        They met in İzmir. | They met in Izmir.
        Amendment No seven proposes a change. | Amendment seven proposes a change.
        She sang `` Blue '' and `` Gold '' there. | She sang `` Gold '' and `` Blue '' there.
        How can I fix a tap? | How should I fix a tap?""",
}
PAIRS = [
    (kind, *line.strip().split(" | "))
    for kind, lines in CASES.items()
    for line in lines.strip().splitlines()
]


def align(first, second):
    return align_sentences(*Parser().parse([first, second]), load_paraphrases("vectors"))


@pytest.mark.parametrize(("kind", "first", "second"), PAIRS)
def test_a_pair_has_just_its_kind_of_conflict(kind, first, second):
    found = {difference.kind for difference in find_differences(align(first, second))}
    assert found & set(DECISIVE) == ({kind} if kind else set())


@pytest.mark.parametrize(
    ("first", "second", "case"),
    [
        ("Take 5 mg daily.", "Take 8 mg daily.", "values read"),
        ("The belt runs at 2 m/s.", "The belt runs at 2 m/s².", "values read"),
        ("She baked 12 rolls.", "She baked 20 rolls.", "values read"),
        ("We saw one, then left.", "We saw 60, then left.", ""),
        ("Give 42 days' notice.", "Give 6 weeks' notice.", ""),
        ("It cannot be below 7%.", "It is no less than 7%.", ""),
        ("Tea is $2 and cake is $4.", "Tea is $4 and cake is $2.", "values read"),
        ("Tea is $2 and cake is $4.", "Tea costs $4 and cake $2.", ""),
    ],
)
def test_only_values_that_are_stated_alike_count_as_read(first, second, case):
    found = find_differences(align(first, second))
    assert {each.case for each in found if each.kind == "number"} == {case}


@pytest.mark.parametrize(
    ("lead", "named"), [("Ping", "addresses or files"), ("Install", "versions")]
)
def test_four_dotted_numbers_are_an_address_unless_they_name_software(lead, named):
    found, *_ = find_differences(align(f"{lead} 10.2.0.1 first.", f"{lead} 10.2.0.7 first."))
    assert found.description.startswith(f"different {named}:")


def test_a_difference_names_its_words_and_tokens():
    assert find_differences(align("Owls hunt in old barns.", "Owls never hunt.")) == [
        Difference("negation", '"hunt" is negated only in the second sentence', (1,), (1, 2)),
        Difference("only_first", '"old barns" is only in the first sentence', (3, 4), ()),
    ]


def test_swapping_the_sentences_mirrors_the_differences():
    random = np.random.default_rng(0)
    texts = [text for _, *pair in PAIRS for text in pair]
    mixed = [map(str, random.choice(texts, 2)) for _ in range(50)]
    mirror = {"only_first": "only_second", "only_second": "only_first"}
    for first, second in [pair[1:] for pair in PAIRS] + mixed:
        forward = align(first, second)
        backward = Alignment(forward.second, forward.first, {(j, i) for i, j in forward.links})
        assert {(it.kind, it.first, it.second) for it in find_differences(forward)} == {
            (mirror.get(it.kind, it.kind), it.second, it.first) for it in find_differences(backward)
        }


def test_empty_texts():
    assert find_differences(align("", "")) == []
    assert [it.kind for it in find_differences(align("", "Owls hunt."))] == ["only_second"]


def test_one_change_is_found_in_a_long_text():
    text = "The porter did not carry 3 bags to Leeds. " * 60
    found = find_differences(align(text + "Rents rose.", text + "Rents fell."))
    assert [it.kind for it in found] == ["antonym"]


@pytest.mark.parametrize(
    ("decade", "kinds"), [("80s", set()), ("80's", set()), ("70s", {"number"})]
)
def test_a_decade_may_lack_its_century(decade, kinds):
    found = find_differences(align("It was built in the 1980s.", f"It was built in the {decade}."))
    assert {each.kind for each in found} & set(DECISIVE) == kinds


def test_swapped_things_of_one_name_are_told_apart():
    pair = "Can I put latex paint over oil paint?", "Can I put oil paint over latex paint?"
    (found,) = find_differences(align(*pair))
    assert found.description == '"latex paint" and "oil paint" have swapped roles'
