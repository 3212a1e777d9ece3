"""The mails are model-written."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treesim.text.mail.message import message_of

ASKED = "The badge reader at gate 4 rejects my card."
OPENINGS = [
    "",
    "Hi,\n",
    "Hello IT team,\n\n",
    "Dear Sir or Madam,\r\n\r\nI hope this email finds you well. ",
    "Good morning Ms. O'Neil\n\n",
    "hey guys, ",
    "Hi there! My name is Ines Duarte. ",
    "Hello, Tom here from Payroll.\n",
    "Priya,\n\n",
    "Good morning, Mr. Alvarez.\n\n",
    "Afternoon Lucy,\n\nThanks for your email.\n\n",
    "Sehr geehrte Damen und Herren,\n\n",
    "AW: Fwd: [EXTERNAL] ",
    "CAUTION: This email originated from outside the organisation. Do not click links unless you "
    "recognise the sender.\n\nHi all,\n\n",
]
ENDINGS = [
    "",
    " Thanks in advance!",
    " Many thanks, Jo",
    " Best regards, Ines Duarte Senior Buyer Alder & Finch Ltd +44 20 7946 0000",
    "\nthanks\njo day",
    "\n\nAny help would be appreciated.\n\nCheers,\n\nTom van der Berg\nHead of IT | Alder plc\n"
    "Making roofs last longer\n\nT: 020 7946 0000\nwww.alder.example",
    "\n\n-- \nDr. Li Wei\n12 Mill Lane, Leeds LS1 4AB\nli@alder.example",
    "\n\nInes Duarte\nPurchasing\n+351 21 000 0000",
    "\n\nDanke und Gruß\nJörg Maier\nTel.: 040 1234567\n\nMy working days are Monday and Friday.",
    "\n\nV/R,\nJ. Ortiz\nBluepeak, inc.\nBook a call with me: https://example.com\n\n"
    "Bluepeak is registered in Wales, number 0123456.",
    "\nRespectfully,\nLt. Col. Dana Reyes\nDesk: 555-0142\n“Make each and every day count.”",
    "\n\nDana Reyes (she/her)\n+44 20 7946 0000\n\nI work flexibly, so reply when it suits.",
    "\n\nAny advice would be appreciated.\n\nOmar\n\nAlder is registered in Wales.",
    "\n\nThanks for looking into this,\nWill",
    "\n\nBest regards / Med vänliga hälsningar\ni.A. Elin Åkesson",
    "\n\nThank you! 🙏\n- Dana",
    "\n\nSent from my Samsung Galaxy smartphone.",
    "\n\nGet Outlook for iOS<https://example.com/app>",
    "\n\nYours sincerely,\nA. Okafor\n\n________\nCONFIDENTIALITY NOTICE: The contents of this "
    "message are intended solely for the\naddressee and may be privileged. If you are not the "
    "intended recipient,\nnotify the sender. Copying is strictly prohibited.\n\n"
    "Please consider the environment before printing this email.",
]
QUOTES = [
    "",
    "\n\nOn Tue, 4 Feb 2025 at 10:02, Service Desk <desk@alder.example>\nwrote:\n\n> Is it fixed?",
    "\n\n-----Original Message-----\nFrom: Desk\nSent: Monday\nTo: Jo\n\nYour mouse has arrived.",
    "\n\n____________\nFrom: Desk <desk@alder.example>\nSent: 3 May\nTo: Jo\nSubject: RE: Mouse\n\n"
    "Your mouse has arrived.",
    "\n\n> On 5 Jun 2025, at 10:00, Desk <desk@alder.example> wrote:\n> \n> Please try again.",
    "\n\nAm 04.02.2025 um 10:02 schrieb Service Desk:\n> Ihre Maus ist da.",
]
WHOLE = [
    "Hello Kitty mugs arrive broken.",
    "Hi, Outlook Is Down",
    "Hi, Printer Jam\nRoom 4",
    "The order is missing. Best Buy",
    "Thanks",
    "Morning shift missing\n\nPlease add it.",
    "Please add these.\n\n- Outlook",
    "The rota is off.\n\nMy working hours are 9 to 5 there.",
    "Best practice for backups?",
    "Hi-res images do not upload.",
    "The import stops.\n> Error 0x80070005\n> Access denied",
    "These are down.\n- Outlook\n- Teams",
    "These apps crash.\n\nOutlook,\nTeams",
    "Outlook,\nTeams and Word crash.",
    "Which app crashes?\n\nOutlook",
    "It fails. Thanks to the update, nobody can print.",
    "It fails. Thanks, Excel also shows a blank page.",
    "Mail bounces. Sent from my laptop it arrives.",
    "Warning: the disk is nearly full.\n\nConfidential: payroll exports are public.",
    "This email is marked confidential and privileged, so I cannot open it.",
    "Put this in our footer:\n\nThis email is confidential and intended for the addressee.",
    "Please set up our new starter.\n\nInes Duarte\nPurchasing\nines@alder.example",
    "The booking is wrong.\nFrom: Leeds\nTo: York",
    "On 3 May the installer wrote: disk full.",
    "The totals are wrong.\n--\n12 + 7 = 20",
    "## Search is slow\nIt takes a minute.",
]


def test_any_furniture_around_a_question_leaves_just_the_question():
    for opening, ending, quote in itertools.product(OPENINGS, ENDINGS, QUOTES):
        assert message_of(mail := opening + ASKED + ending + quote) == ASKED, mail


@pytest.mark.parametrize("text", WHOLE)
def test_what_only_looks_like_furniture_stays(text):
    assert message_of(text).removeprefix("Hi, ") == text.removeprefix("Hi, ")


@pytest.mark.parametrize(
    ("mail", "message"),
    [
        ("Fans hum.\n\nThanks,\nJo\n\nP.S. Room 12 too", "Fans hum.\nP.S. Room 12 too"),
        ("It is late.\nRegards\nJo Day\nOrder number: 5512", "It is late.\nOrder number: 5512"),
        ("It fails.\n\nThanks\nJo\n\nHTTP 502 Bad Gateway", "It fails.\nHTTP 502 Bad Gateway"),
        ("Fans hum.\nBest,\nJo\n\nOur lift does too.", "Fans hum.\nOur lift does too."),
        ("See below.\nThanks,\nJo\n555 0100 22\n\nThe dock hums.", "See below.\nThe dock hums."),
        ("It is off.\nThanks\nJo\n\nMy working days are Monday too.",
         "It is off.\nMy working days are Monday too."),
        ('It says:\nRegards\nAl\n\n"Disk quota exceeded on share"',
         'It says:\n"Disk quota exceeded on share"'),
        ("Which setting do I change?\n\n—Alex", "Which setting do I change?"),
        ("Got the mouse.\nThanks!\nThe dock hums.", "Got the mouse.\nThe dock hums."),
        ("On 3 May, Al wrote:\n> Which?\nThe dock hums.\n> When?\nDaily.",
         "The dock hums.\nDaily."),
        ("Any news?\n\nOn 3 May, Jo wrote:\n> Hi,\n> The dock\n> hums.\n> Thanks, Jo",
         "The dock\n hums."),
        ("Sales needs a fix by Friday.\n\n---- Forwarded message ----\nFrom: Jo\nDate: 3 May\n"
         "To: Al\n\nHi Al,\nThe dock hums.", "Sales needs a fix by Friday.\nThe dock hums."),
        ("<p>Hi team,</p><p>The dock hums.</p><p>Regards,<br>Jo Day</p>", "The dock hums."),
        ("### What happened?\nIt hums.\n### Anything else?\n\n_No response_", "It hums."),
    ],
)  # fmt: skip
def test_the_question_stays_wherever_it_stands(mail, message):
    assert message_of(mail) == message


@given(st.lists(st.sampled_from([*OPENINGS, *ENDINGS, *QUOTES, *WHOLE, "\n", "<br>", "\r", " "])))
def test_a_text_is_never_emptied_and_gains_nothing(parts):
    text = "".join(parts)
    assert bool(message_of(text).strip()) == bool(text.strip())
    letters = iter(text)
    assert all(it in letters for it in message_of(text) if not it.isspace())
