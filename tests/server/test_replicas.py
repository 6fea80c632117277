from tests.server.helpers import assert_problem, files_holding


def test_replicas_answer_alike_the_moment_a_change_is_acknowledged(cluster, s3, fresh):
    one = cluster.server
    earlier = one.add(fresh(0))
    other = cluster.add_replica(exact_spans=0)
    pick = one.cell(earlier, 4, "Total assets")["id"]

    def found(server):
        return {hit["span"]["document"] for hit in server.search(span=pick, per_document=1, k=100)}

    for writer, reader in [(one, other), (other, one)] * 2:
        keys = set(s3.keys("cluster"))
        document = writer.add(pdf := fresh())
        assert document in found(reader)
        assert reader.spans(document) == writer.spans(document)
        asked = {"span": pick, "documents": [document], "k": 1}
        assert reader.search(**asked) == writer.search(**asked)
        assert reader.http.get(f"/v1/documents/{document}/source.pdf").content == pdf
        assert len(set(s3.keys("cluster")) - keys) == 3

        writer.http.delete(f"/v1/documents/{document}")
        assert document not in found(reader)
        assert_problem(reader.http.get(f"/v1/documents/{document}/spans"), 404, "not_found")
        assert set(s3.keys("cluster")) == keys
        assert not files_holding(cluster.folder, pdf)
    other.stop()
