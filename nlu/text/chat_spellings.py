"""How students write on a phone, and the standard words that they mean."""

from nlu.text.stemming import root_words

# One line a meaning: the standard words, a colon, then the chat forms.
_SPELLINGS = """
    ada: ad
    adalah: adlh adl
    akan: akn bakal bakalan
    akhir: akhr
    ambil: ambl
    anak: ank
    angkatan: angk angkt akt
    apa: ap apaan paan
    apakah: apkh apakh apkah
    atau: ato atw atu ataw
    bagaimana: gmn gmna gimana gmana gimn gimna bgmn bgmna bgaimana bagaimn bagaimna gemana gmnn piye kumaha begimana
    bagus: bgs
    banyak: byk bnyk bnyak banyk
    baru: br bru
    bawa: bw bwa
    bayar: byr byar bayr
    beasiswa: beswan beasisiwa
    begini: gini gni
    begitu: gitu gtu gt bgtu
    belum: blm blom belom blum lom lum belm
    benar: bener bnr bnar
    berapa: brp brapa brpa berpa brapah brap berap piro sabaraha
    biaya: bya biyaya
    bisa: bs bsa
    boleh: blh bole bleh
    buat: bwt bt buwat bikin bkin
    buka: bka
    bukan: bkn bukn
    bulan: bln
    cara: cra
    cepat: cepet cpt cpet
    daftar: dftr dftar daftr daptar
    dalam: dlm dalem
    dan: dn
    dapat: dpt dapet dpet dpat
    dari: dr dri
    dengan: dgn dg dngn dgan
    di mana: dmn dmna dimana dimn dimna dmana
    di sini: disini dsini dsni
    dosen: dsn
    dosen pembimbing: dosbing dospem dosbim dobing
    dosen wali: doswal
    dulu: dlu dl
    fakultas: fak
    fotokopi: fotocopy fotokopian fc potokopi
    foto: poto photo
    gelombang: gel gelom glmbng glombang
    hanya: cuma cuman cm cma hny
    hari: hr hri
    harga: hrg hrga
    harus: hrs hrus kudu mesti musti
    hasil: hsl
    hilang: ilang hlg
    habis: abis hbs
    hubungi: hub hubungin
    ijazah: ijasah ijasa ijaza
    informasi: info inpo ingfo
    ingin: pengen pingin pgn pngn pengin kepingin pngen
    ini: ni
    itu: tu
    izin: ijin
    jadi: jd jdi
    jadwal: jdwl jadual jdwal
    jam: jm
    jangan: jgn
    jika: jk
    juga: jg jga
    jumlah: jml jmlh
    jurusan: jur jrsn jurusn
    juta: jt
    kalau: kalo klo kl klu klau kalu klw
    kamu: km kmu lu lo elu
    kampus: kmps kmpus
    kapan: kpn kpan kapn
    karena: krn karna krna soalnya gegara
    kartu: krtu
    ke mana: kemana kmn kmna kmana
    keluar: kluar klr
    kemarin: kmrn kemaren kmarin
    kenapa: knp knpa napa knapa ngapa kenp mengapa
    kepada: kpd
    kerja: krj krja
    keterangan: ket
    ketua program studi: kaprodi
    kuliah: klh kulyah kuliyah ngampus
    kurang: krg krng
    lagi: lg lgi
    lalu: trs trus
    lama: lma
    langsung: lgsg lsg lngsng
    lebih: lbh lbih
    legalisir: legalisasi legalisr
    lewat: lwt
    lihat: liat lht
    lulus: lls
    lupa: lp lpa
    mahasiswa: mhs mhsw mahasiswi mhswa
    mahasiswa baru: maba
    calon mahasiswa baru: camaba
    maksimal: maks max maksimum maximal
    malam: mlm malem
    mana: mn mna
    masih: msh msih masi
    masuk: msk msuk
    mata kuliah: matkul makul mk matakuliah
    mau: mo mw maw
    memang: emang emg mmg emng
    minimal: minimum mnml
    minggu: mgg mggu
    minta: mnt mnta
    mohon: mhn
    mulai: mlai
    nanti: ntar tar nnt nnti entar
    nilai: nlai
    nomor: nomer nmr no
    offline: luring
    online: daring onlen
    orang: org orng
    orang tua: ortu orangtua
    pada: pd
    pagi: pg
    pakai: pake pk pke pkai
    password: pw pwd pasword paswod sandi
    pembayaran: pmbyrn pembyaran pembayarn
    pendaftaran: pndftrn pendaftarn pndaftaran pendftaran
    perlu: prlu
    perpustakaan: perpus
    pindah: pndh pndah
    pinjam: minjem minjam pinjem minjemin
    pilih: milih plh
    perpanjang: manjangin
    praktik: praktek
    program studi: prodi progdi
    punya: pny pnya
    ribu: rb
    saja: aja aj sj sja ajah doang
    sama: sm ama
    sampai: sampe smpe smpai ampe nyampe
    sangat: bgt banget bngt sgt
    saya: sy sya gue gw gua ane aku aq ku
    sebagai: sbg
    sebelum: sblm sebelom sblum
    sedang: sdg
    sekarang: skrg skrng skg skr
    selesai: kelar slesai beres
    semester: smt smstr smester semster sem smtr
    seminar hasil: semhas
    seminar proposal: sempro
    semua: smua
    sendiri: sndiri sndri
    seperti: spt sprti kyk kayak kek
    setelah: stlh stelah sesudah
    siapa: sapa sp spa syp
    sudah: udh udah sdh dah uda sudh sdah telah
    supaya: biar spy
    surat: srt
    syarat: syrt sarat syrat
    tahu: tau taw
    tahun: thn th taun thun
    tanggal: tgl tnggl
    tanda tangan: ttd
    tambah: nambah nambahin tmbh
    terima: nerima trima
    tulis: nulis
    tukar: nuker tuker
    tunggu: nunggu tggu
    tanya: nanya tny nny tnya
    tapi: tp tpi tetapi
    teman: temen tmn
    tempat: tmpt tmpat
    tentang: ttg
    terakhir: trakhir trkhr
    terima kasih: makasih mksh makasi thx thanks tq trims tks trimakasih terimakasih mkasih tengkyu nuhun
    terlambat: telat tlat
    tersebut: tsb
    tetap: tetep ttp
    tidak: gak ga gk g nggak ngga enggak engga ngak nggk tdk tak kagak ndak gx tida
    tidak ada: gada gaada gakada gkada
    tidak apa: gapapa gpp
    tidak bisa: gabisa gbs gbsa gakbisa gabs gkbs
    tidak boleh: gaboleh
    tidak jadi: gajadi
    tidak mau: gamau
    tidak perlu: gaperlu gausah gausa
    tidak punya: gapunya
    tidak tahu: gatau gtw gaktau
    tolong: tlg tlng plis pls
    transfer: tf trf
    transkrip: transkip traskrip
    uang: duit duwit
    ujian: ujn
    universitas: univ
    untuk: utk untk
    waktu: wkt wktu
    wajib: wjb
    website: web situs
    yang: yg yng
"""
_STANDARD = {
    form: tuple(standard.split())
    for line in _SPELLINGS.strip().splitlines()
    for standard, forms in [line.split(":")]
    for form in forms.split()
}
# Jakarta speech drops the "me" of a verb: ngurus for mengurus, nyari for mencari.
_NASALS = (("nge", ""), ("ng", ""), ("ng", "k"), ("ny", "c"), ("ny", "s"))


def standard_words(word: str) -> tuple[str, ...]:
    """The standard spelling of one token: "gmn" is "bagaimana", "gabisa" is "tidak bisa", "ngurusin" is "urus"."""
    if word in _STANDARD:
        return _STANDARD[word]
    if word in root_words() or not word.isalpha():
        return (word,)
    for clitic in ("nya", "nyaa", "ny", "x"):
        bare = word.removesuffix(clitic)
        if bare != word and len(bare) > 2:
            if bare in _STANDARD:
                return _STANDARD[bare]
            if clitic != "nya" and len(bare) > 3 and bare in root_words():
                return (bare + "nya",)
    if word[-1] == word[-2:-1] and (word[:-1] in _STANDARD or (len(word) > 4 and word[:-1] in root_words())):
        return standard_words(word[:-1])
    return (_colloquial_root(word) or word,)


def _colloquial_root(word: str) -> str | None:
    """The root under a dropped "me" or an "-in" suffix, with the "e" that speech puts for a last "a" undone."""
    word = word.removesuffix("nya")
    endings = [word, word[:-2]] if word.endswith("in") else [word]
    for bare in endings:
        candidates = [letter + bare[len(nasal) :] for nasal, letter in _NASALS if bare.startswith(nasal)]
        if bare != word:
            candidates += [bare, bare.removeprefix("di")]
        for candidate in candidates:
            for root in (candidate, candidate[:-2] + candidate[-2:].replace("e", "a")):
                if len(root) > 2 and root in root_words() and (len(root) > 3 or root in _SHORT_VERBS):
                    return root
    return None


# Other three-letter roots are too easy to hit by chance.
_SHORT_VERBS = frozenset({"aju", "cek", "isi", "tes", "uji", "acc"})
