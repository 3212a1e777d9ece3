import pytest

from treesim.differences.unparsed import find_unparsed, flat_alignment

# The pairs and their kinds are model-labelled.
CASES = """
    number | Der Zug hat 8 Wagen. | The train has 9 coaches.
    number | Basic kostet 5 € und Plus kostet 9 €. | Basic costs €9 and Plus costs €5.
    number | 房间在3楼。 | 房间在4楼。
    negation | La puerta está abierta. | La puerta no está abierta.
    negation | Il mange du pain. | Il ne mange pas de pain.
    negation | 我喜欢茶。 | 我不喜欢茶。
    direction | Züge von Bonn nach Ulm | Trains from Ulm to Bonn
    direction | 马比牛快。 | 牛比马快。
    order | Corta el pan y luego hierve agua. | Hierve agua y luego corta el pan.
    roles | Le chien suit le facteur. | Le facteur suit le chien.
    code | Öffne datei.txt | Open datei.csv
    emoji | Gut 👍 | Gut 👎
    | Züge von Bonn nach Ulm | Trains to Ulm from Bonn
    | Hay 11 casos en Lima y 3 en Quito. | Hay 3 casos en Quito y 11 en Lima.
    | Dos chicos en un sofá están jugando a algo. | Dos chicos están jugando a un juego.
    | Heute kommt er. | Er kommt heute.
    | Tengo perros y gatos. | Tengo gatos y perros.
    | Er ist nicht glücklich. | Er ist unglücklich.
    | No tengo dinero. | I have no money.
    | Es kostet 1.500 €. | It costs €1,500.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_pair_has_just_its_kind(case):
    kind, *texts = (each.strip() for each in case.split("|"))
    for step in 1, -1:
        found = find_unparsed(flat_alignment(*texts[::step]))
        assert {each.kind for each in found} == ({kind} if kind else set())
