"""Common given names of many countries, without accents. Those that are also places or everyday words are left out."""

_NAMES = """
aaron abdul abdullah abigail adam adrian agnes agnieszka ahmad ahmed aiko aisha akira alan albert alberto alejandro
alessandro alex alexander alexandra alexandre alexei ali alice alicia aline amanda amelia amina amir amit amy ana ananya
anders andre andrea andreas andrew andrzej angela anil anita anja ann anna anne annie anthony antoine antonio arjun
arthur ashley astrid ava ayesha ayse barbara beatriz ben benjamin bernard betty bob brandon brenda brian brigitte bruno
camila camille cara carl carla carlos carmen carol caroline catherine charles charlie chen chiara chloe chris christian
christina christine christopher claire clara claudia cynthia dan daniel daniela dave david deborah deepak dennis diana
diane didier diego dmitri donald donna dorothy dylan eduardo edward elena elif elizabeth ella ellen emeka emily emma
eric erik erin ethan eva eve evelyn farah fatima felix femi fernando fiona francesca francesco francisco francois frank
fred gabriel gabriela gary george giovanni giulia giuseppe grace greg gregory greta hana hannah hans harry hassan
heather helen helena henry hiroshi hugo hussein ian ibrahim igor ines ingrid irene irina isaac isabel isabella isabelle
ivan jack jacob jacques james jan jane janet jason javier jean jeffrey jennifer jens jeremy jessica jim jing joan joanna
joao joe johan john jonas jonathan jorge jose joseph joshua joyce juan judith julia julie julien jun justin karen karim
karl katarzyna kate katherine kathleen kavya keith kelly kenji kenneth kevin khalid kim kimberly klaus kofi kwame kyle
larry lars laura lauren layla lea leila lena leo li liam lily linda lisa liu louis louise luca lucas lucia lucy luis
lukas luke manuel marc marco margaret maria marie mario mark marta martha martin mary maryam mateo matteo matthew maya
megan mehmet mei melissa mia michael michel michelle miguel mike min ming mohamed mohammad mohammed monica monique
muhammad mustafa nadia nancy natalia natalie natasha nathalie nathan neha ngozi nguyen nicholas nicolas nicole nikolai
nina noah nora olga oliver olivia omar oscar pablo pamela paolo patricia patrick paul paula pedro peter petra philip
philippe pierre piotr pooja priya rachel rafael rahul raj rajesh ravi raymond rebecca ricardo richard rita robert
roberto rohan ronald rosa ruth ryan sabine sakura sam samantha samuel sandra sanjay sara sarah scott sean sebastian
sergei sergio sharon silvia simon sofia sophia sophie stefan stephanie stephen steve steven sunil susan sven sylvie
takashi tariq tatiana teresa thomas tim timothy tom tomas tomasz tyler ursula valentina vera victor vikram vincent
vladimir walter wang wei william wolfgang xin yan yasmin yuki yusuf zainab zara zhang zoe
"""

GIVEN_NAMES = frozenset(_NAMES.split())
