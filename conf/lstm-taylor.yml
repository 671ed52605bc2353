# The Taylor paper's model: three layers over characters, with a context of 128. The paper gives no more than that,
# so the rest is our choice.
#   lexscale train shakespeare/ --out model --config conf/lstm-taylor.yml
layers: 3
context: 128
hidden: 256
batch: 8
learning-rate: 0.004
steps: 5000
