import os

import pytest

from nexusnet.errors import InputError
from nexusnet.files import decode, write_atomically
from nexusnet.messages import collected_notes

WIDE_ROW = ",0,1" * 100_000


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        ("é", "utf-8"),
        ("ʃ ŋ 村", "utf-8-sig"),
        ("家浦 唐櫃 甲生 豊島", "utf-16"),
        ("家浦 唐櫃 甲生 豊島 表町", "cp932"),
        ("Besançon Liège Nîmes Zürich", "cp1252"),
        ("Москва Новгород Рязань Тверь", "cp1251"),
        ("北京 上海 广州 厦门 长沙", "gb18030"),
        ("臺北 高雄 臺南 新竹 鹿港", "big5"),
        ("서울 부산 대구 광주 제주", "cp949"),
        ("Łódź Kraków Poznań Gdańsk Białystok", "cp1250"),
        ("İstanbul Eskişehir Muğla Diyarbakır", "cp1254"),
        ("Zürich Genève Neuchâtel", "mac-roman"),
    ],
)
def test_labels_decide_the_encoding_however_many_digits_surround_them(labels, encoding):
    text = "".join(f"1{WIDE_ROW},{label}\r\n" for label in labels.split())
    with collected_notes() as notes:
        assert decode(text.encode(encoding), "in.csv") == (text, encoding)
    assert len(notes) == (not encoding.startswith("utf-8"))


def test_a_wrong_encoding_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"in, line 2: byte 0xe9 is not utf-8"):
        decode(b"a\n\xe9", "in", "utf-8")
    with pytest.raises(InputError, match="unknown encoding 'klingon'"):
        decode(b"a", "in", "klingon")


@pytest.mark.skipif(os.name == "nt", reason="needs links and POSIX permissions")
def test_replacing_a_file_keeps_its_links_and_permissions(tmp_path):
    file, link = tmp_path / "private.nex", tmp_path / "link.nex"
    file.touch(mode=0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, file]


def test_excels_unicode_text_is_read_whatever_its_letters():
    text = "地点\tかたつむり\tとんぼ\r\n甲\tデンデンムシ・マイマイ\tトンボ、アキツ\r\n"
    assert decode(text.encode("utf-16"), "in.txt") == (text, "utf-16")
